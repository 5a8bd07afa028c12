package browser

import (
	"flag"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

var preview = flag.String("preview", "", "write the picture that previews links to this file")

func TestHomePage(t *testing.T) {
	b := newTab(t)
	b.prefer("prefers-color-scheme: light")
	b.do(chromedp.EmulateViewport(390, 664))
	b.open("")
	b.expect(`/\d+% of an open\(\)/.test($(".lede").textContent)`)
	b.expect(`$(".lede").getBoundingClientRect().bottom + scrollY < innerHeight`)
	b.expect(`Math.abs($("[data-time]").valueAsNumber - $("[data-time]").max) < 0.01`)
	if *preview != "" {
		b.drawPreview(*preview)
	}
}

// previewStyles leave the title and the tracks. The cycles go, since the picture outlives any one set of prices.
const previewStyles = `
	.masthead nav, .masthead button, .lede, .controls, .setting, .clock, [data-key=bars] { display: none !important; }
	figcaption, .drawing ~ *, .scene > p, .scene ~ *, .colophon { visibility: hidden; }
	.masthead { border: 0; margin-top: 48px; padding-left: 120px; }
	.home .book { padding-top: 8px; }
	.home .book > h1 { font-size: 46px; margin-bottom: 24px; }
	.home figure, .home .widget { border: 0; }`

func (b *tab) drawPreview(file string) {
	b.do(chromedp.EmulateViewport(1200, 630))
	b.open("")
	b.run(`new CSSStyleSheet().replace(` + quote(previewStyles) + `).then(s => document.adoptedStyleSheets.push(s))`)
	b.run(`scrollTo(0, 0)`)
	b.rest()
	png, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
	b.check(err)
	b.check(os.WriteFile(file, png, 0o644))
}
