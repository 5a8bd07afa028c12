package limit

import "fmt"

// An Error says that input is past one of the limits.
type Error string

func (e Error) Error() string { return string(e) }

// Exceeded returns an [Error] with this message.
func Exceeded(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }
