package review

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"errors"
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

// pageData fills a template of web.
type pageData struct {
	Documents, Graph template.JS
	// Digest names the results in the browser's storage.
	Digest string

	Library, Script template.JS
	Style           template.CSS
	Policy          string
}

func writePage(w io.Writer, data pageData) error {
	if err := data.load(scripts, styles); err != nil {
		return err
	}
	data.Library, data.Policy = template.JS(cytoscape), policy(data)
	return data.write(w, "web/page.html")
}

// Form is a server's page, which sends a text or a file and shows the page of Write in a frame. The policy is for its header.
func Form() (page []byte, securityPolicy string, err error) {
	var form, framed pageData
	var written bytes.Buffer
	err = errors.Join(form.load([]string{"dom", "form"}, []string{"base", "layout", "form"}), framed.load(scripts, styles), form.write(&written, "web/form.html"))
	// A frame with no address of its own is held to its parent's policy too.
	return written.Bytes(), policy(form, framed) + "; connect-src 'self'; frame-ancestors 'none'", err
}

func (data *pageData) load(scripts, styles []string) error {
	script, scriptErr := joinFiles("web/js/%s.js", scripts)
	style, styleErr := joinFiles("web/css/%s.css", styles)
	data.Script, data.Style = template.JS("\"use strict\";\n"+script), template.CSS(style)
	return errors.Join(scriptErr, styleErr)
}

func (data *pageData) write(w io.Writer, name string) error {
	page, err := template.ParseFS(web, name, "web/logo.html")
	if err != nil {
		return err
	}
	return page.Execute(w, data)
}

// policy allows the pages' own scripts and styles, and no request.
func policy(pages ...pageData) string {
	scripts, styles := hashSource(cytoscape), ""
	for _, page := range pages {
		scripts += " " + hashSource(string(page.Script))
		styles += " " + hashSource(string(page.Style))
	}
	return fmt.Sprintf("default-src 'none'; script-src %s; style-src%s; img-src data:; base-uri 'none'; form-action 'none'", scripts, styles)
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
