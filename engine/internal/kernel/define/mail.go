package define

import (
	"encoding/base64"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"net/textproto"
	"strings"

	"github.com/lsmlab/lsmlab/engine/internal/input"
	"github.com/lsmlab/lsmlab/engine/internal/input/limit"
)

// deepestPart is how far a mail's parts may nest. A signed mail with an attachment has two levels.
const deepestPart = 4

// plain returns a text as its author wrote it, before it was saved, mailed or shown on a web page.
func plain(text string) (string, error) {
	text, err := input.TextWithin([]byte(text), limit.Definitions, "text of the definitions")
	if err != nil {
		return "", err
	}
	if strings.Contains(strings.ToLower(text), "\ncontent-t") { // -Type, or -Transfer-Encoding
		text, err = decodeMailbox(text)
	}
	return strings.ReplaceAll(text, "\u00a0", " "), err
}

// decodeMailbox decodes the body of each mail. Headers stay, so that lines keep their numbers where they can.
func decodeMailbox(mailbox string) (string, error) {
	const separator = "\nFrom "
	mails := strings.Split("\n"+mailbox, separator)
	for i, text := range mails {
		_, withHeader, _ := strings.Cut(text, "\n") // the rest of the separator's line goes
		message, err := mail.ReadMessage(strings.NewReader(withHeader))
		if err != nil || len(message.Header) == 0 {
			continue
		}
		body, err := decodePart(textproto.MIMEHeader(message.Header), message.Body, 0)
		if err != nil {
			return "", fmt.Errorf("a mail cannot be decoded: %w", err)
		}
		header, _, _ := strings.Cut(text, "\n\n")
		mails[i] = header + "\n\n" + body
	}
	return strings.Join(mails, separator)[1:], nil
}

// decodePart returns the text of a mail or of one of its parts, attachments included.
func decodePart(header textproto.MIMEHeader, body io.Reader, depth int) (string, error) {
	kind, parameters, _ := mime.ParseMediaType(header.Get("Content-Type"))
	if strings.HasPrefix(kind, "multipart/") && depth < deepestPart {
		return decodeParts(multipart.NewReader(body, parameters["boundary"]), depth+1)
	}
	switch strings.ToLower(header.Get("Content-Transfer-Encoding")) {
	case "quoted-printable":
		body = quotedprintable.NewReader(body)
	case "base64":
		body = base64.NewDecoder(base64.StdEncoding, body)
	}
	data, err := io.ReadAll(body)
	if err != nil || kind == "text/html" || strings.HasPrefix(kind, "image/") {
		return "", err
	}
	return input.TextWithin(data, len(data), "mail") // the limit keeps an attachment from unpacking to more
}

func decodeParts(parts *multipart.Reader, depth int) (string, error) {
	var all strings.Builder
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF {
			return all.String(), nil
		} else if err != nil {
			return "", err
		}
		text, err := decodePart(part.Header, part, depth)
		if err != nil {
			return "", err
		}
		all.WriteString(text + "\n")
	}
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
	case strings.Contains(text, "> @@ -") || strings.Contains(text, ">@@ -"):
		return "this is a reply that quotes a patch, perhaps in part; give the patch itself"
	case strings.Contains(text, " @@ -") || strings.Contains(text, "\t@@ -"):
		return "this patch is indented; each of its lines must begin in the first column"
	}
	return ""
}
