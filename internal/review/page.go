package review

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strings"
)

//go:embed web
var web embed.FS

//go:embed third_party/cytoscape/cytoscape.min.js
var cytoscape string

// The scripts share one scope, and a file may use at load time only what those before it define.
var (
	scripts = []string{
		"dom", "text", "items", "work", "state", "corrections", "cards", "reader", "panels",
		"evidence", "graph", "actions", "fields", "editor", "commands", "start",
	}
	styles = []string{"base", "layout", "reader", "dialogs"}
)

// pageData fills web/page.html.
type pageData struct {
	Documents, Graph template.JS
	// Digest names the results in the browser's storage.
	Digest string

	Library, Script template.JS
	Style           template.CSS
	Policy          string
}

func writePage(w io.Writer, data pageData) error {
	page, err := template.ParseFS(web, "web/page.html")
	if err != nil {
		return err
	}
	script, err := joinFiles("web/js/%s.js", scripts)
	if err != nil {
		return err
	}
	style, err := joinFiles("web/css/%s.css", styles)
	if err != nil {
		return err
	}
	script = "\"use strict\";\n" + script
	data.Library, data.Script, data.Style = template.JS(cytoscape), template.JS(script), template.CSS(style)
	data.Policy = fmt.Sprintf("default-src 'none'; script-src %s %s; style-src %s; img-src data:; base-uri 'none'; form-action 'none'",
		hashSource(cytoscape), hashSource(script), hashSource(style))
	return page.Execute(w, data)
}

func joinFiles(pathFormat string, names []string) (string, error) {
	var joined strings.Builder
	for _, name := range names {
		content, err := web.ReadFile(fmt.Sprintf(pathFormat, name))
		if err != nil {
			return "", err
		}
		joined.Write(content)
	}
	return joined.String(), nil
}

// hashSource lets a Content-Security-Policy allow exactly this inline script or style.
func hashSource(content string) string {
	sum := sha256.Sum256([]byte(content))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
