package paste

import "strings"

// Collect is a read-only command whose output settles which modules start, and which can.
const Collect = `r=$(uname -r); uname -rm; grep -Hs ^ID /etc/os-release
grep -Hs . /proc/cmdline /sys/kernel/security/lsm /sys/kernel/security/lockdown
grep -Hs . /sys/devices/system/cpu/vulnerabilities/*
grep -Hs -m5 -E '^(vendor_id|cpu family|model|stepping)' /proc/cpuinfo
(zcat /proc/config.gz || cat /boot/config-$r /lib/modules/$r/config) 2>/dev/null |
  grep -E '` + menuPattern + `|LOCK_DOWN' &&
  echo '` + menuMark + `'`

// menuMark ends the output of that command. It says that the symbols which
// menuPattern matches, and which are not listed above it, are off.
const (
	menuMark    = "# Other security options are off."
	menuPattern = "LSM|SECURITY|_IMA|_EVM|INTEGRITY|CMDLINE|_BTF|DIRECT_CALL"
)

// inMenu reports whether the mark vouches for a symbol. Earlier releases' command printed only one of lockdown's.
func inMenu(symbol string) bool {
	return containsAny("CONFIG_"+symbol, strings.Split(menuPattern, "|")...) && !strings.HasPrefix(symbol, "LOCK_DOWN")
}
