package define

import (
	"encoding/base64"
	"fmt"
	"io"
	"mime/quotedprintable"
	"net/mail"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// plain returns a text as its author wrote it, before it was saved, mailed or shown on a web page.
func plain(text string) (string, error) {
	text, err := door(text)
	if err == nil {
		text, err = decodeMailbox(text)
	}
	return strings.ReplaceAll(text, "\u00a0", " "), err
}

func door(text string) (string, error) {
	return input.TextWithin([]byte(text), limit.Definitions, "text of the definitions")
}

// decodeMailbox decodes the body of each mail. Headers stay, so that lines keep their numbers where they can.
func decodeMailbox(mailbox string) (string, error) {
	const separator = "\nFrom "
	mails := strings.Split("\n"+mailbox, separator)
	for i, text := range mails {
		_, withHeader, _ := strings.Cut(text, "\n") // the rest of the separator's line goes
		message, err := mail.ReadMessage(strings.NewReader(withHeader))
		if err != nil {
			continue // it is no mail
		}
		var body io.Reader
		switch strings.ToLower(message.Header.Get("Content-Transfer-Encoding")) {
		case "quoted-printable":
			body = quotedprintable.NewReader(message.Body)
		case "base64":
			body = base64.NewDecoder(base64.StdEncoding, message.Body)
		default:
			continue
		}
		decoded, err := io.ReadAll(body)
		if err != nil {
			return "", fmt.Errorf("a mail cannot be decoded: %w", err)
		}
		header, _, _ := strings.Cut(text, "\n\n")
		mails[i] = header + "\n\n" + string(decoded)
	}
	return door(strings.Join(mails, separator)[1:]) // a body has line ends of its own
}

// damage names what has been done to a text that cannot be undone for certain, or returns "".
func damage(text string) string {
	_, notBase64 := base64.StdEncoding.DecodeString(text)
	switch {
	case notBase64 == nil && len(strings.TrimSpace(text)) >= 64:
		return "this is base 64; decode it with base64 -d, or give the whole mail with its headers"
	case strings.Contains(text, " =3D ") || strings.Contains(text, "\n+=09") || strings.Contains(text, "\n=20\n"):
		return "this is quoted-printable; give the whole mail with its headers"
	case isPatch(text):
		return ""
	case strings.Contains(text, "multipart/") && strings.Contains(text, "Encoding: base64"):
		return "this mail has an attachment in base 64; save that, and give it alone"
	case strings.Contains(text, "> @@ -") || strings.Contains(text, ">@@ -"):
		return "this is a reply that quotes a patch, perhaps in part; give the patch itself"
	case strings.Contains(text, " @@ -") || strings.Contains(text, "\t@@ -"):
		return "this patch is indented; each of its lines must begin in the first column"
	}
	return ""
}
