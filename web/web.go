// Package web holds the site's styles and scripts. It is not part of the public API.
package web

import _ "embed"

//go:embed static/css/colour.css
var colour string

//go:embed static/css/shapes.css
var shapes string

// Looks is the CSS that gives every shape its look, on a page and in an exported image.
var Looks = colour + shapes
