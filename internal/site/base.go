package site

import (
	"fmt"
	"net/url"
	"path"
	"strings"
)

// previewPicture is shown beside a link to any page. "make screenshot" draws it.
const previewPicture = "preview.png"

// A Base is where a site will be served. Links between pages are relative, and do not need it.
type Base struct {
	origin string // "https://example.org", or empty if only the path is known
	path   string // with a slash at each end
}

// ParseBase reads a whole address, or a path alone.
func ParseBase(text string) (Base, error) {
	address, err := url.Parse(text)
	if err != nil {
		return Base{}, err
	}
	isPath := address.Scheme == "" && address.Host == ""
	isWhole := (address.Scheme == "https" || address.Scheme == "http") && address.Host != ""
	hasMore := address.User != nil || address.RawQuery != "" || address.Fragment != ""
	if hasMore || !isPath && !isWhole {
		return Base{}, fmt.Errorf("%q is neither a path nor an address such as https://example.org/lsmlab/", text)
	}
	base := Base{path: strings.TrimSuffix(path.Clean("/"+address.EscapedPath()), "/") + "/"}
	if isWhole {
		base.origin = address.Scheme + "://" + address.Host
	}
	return base, nil
}

// picture returns the whole address of the preview picture, or nothing if the site's own is not known.
func (b Base) picture() string {
	if b.origin == "" {
		return ""
	}
	return b.origin + b.path + previewPicture
}
