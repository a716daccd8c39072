package pdf

import (
	"unicode"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

// littleText is more characters than stamps and page numbers come to, and far fewer than a page of print.
const littleText = 400

type page struct {
	rows   []row // the text that runs the way most of the page's does, from top to bottom
	turned []row // the rest: stamps up the margin, watermarks
	// likelyScan is a picture with little text, and garbled is text in fonts that do not say what their characters are.
	likelyScan, garbled, damaged bool
}

// source is an open PDF.
type source struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
}

func (s source) readPage(index int) (page, error) {
	if err := s.flatten(index); err != nil {
		return page{}, err
	}
	handle := requests.Page{ByIndex: &requests.PageByIndex{Document: s.document, Index: index}}
	text, err := s.GetPageTextStructured(&requests.GetPageTextStructured{Page: handle, Mode: requests.GetPageTextStructuredModeChars})
	if err != nil {
		return page{}, err
	}
	readable, unreadable := 0, 0
	for _, char := range text.Chars {
		if r := runeOf(char); r == unicode.ReplacementChar || unicode.Is(unicode.Co, r) {
			unreadable++
		} else if !unicode.IsSpace(r) {
			readable++
		}
	}
	p := page{garbled: 4*unreadable > readable}
	p.rows, p.turned = layOut(text.Chars)
	if readable < littleText {
		p.likelyScan, err = s.isPicture(handle, readable)
	}
	return p, err
}

// flatten draws filled-in form fields and typed notes into the page, where their text is found with the rest.
func (s source) flatten(index int) error {
	loaded, err := s.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: s.document, Index: index})
	if err != nil {
		return err
	}
	if _, err = s.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: requests.Page{ByReference: &loaded.Page}}); err != nil {
		return err
	}
	_, err = s.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: loaded.Page})
	return err
}

// isPicture reports whether images cover most of the page, or so much else is drawn that it may be letters turned into outlines.
func (s source) isPicture(handle requests.Page, characters int) (bool, error) {
	size, err := s.GetPageSize(&requests.GetPageSize{Page: handle})
	if err != nil {
		return false, err
	}
	objects, err := s.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: handle})
	if err != nil {
		return false, err
	}
	if objects.Count > characters+littleText {
		return true, nil
	}
	covered := 0.0
	for i := range objects.Count {
		object, err := s.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: handle, Index: i})
		if err != nil {
			return false, err
		}
		isImage, err := s.holdsImage(object.PageObject)
		if err != nil {
			return false, err
		}
		if !isImage {
			continue
		}
		box, err := s.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object.PageObject})
		if err != nil {
			return false, err
		}
		covered += float64((box.Right - box.Left) * (box.Top - box.Bottom))
	}
	return covered > size.Width*size.Height/2 || covered > 0 && characters == 0, nil
}

// holdsImage looks inside forms, in which stamping tools wrap a scanned page. PDFium limits their depth.
func (s source) holdsImage(object references.FPDF_PAGEOBJECT) (bool, error) {
	kind, err := s.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return false, err
	}
	if kind.Type != enums.FPDF_PAGEOBJ_FORM {
		return kind.Type == enums.FPDF_PAGEOBJ_IMAGE, nil
	}
	children, err := s.FPDFFormObj_CountObjects(&requests.FPDFFormObj_CountObjects{PageObject: object})
	if err != nil {
		return false, err
	}
	for i := range children.Count {
		child, err := s.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: object, Index: uint64(i)})
		if err != nil {
			return false, err
		}
		if found, err := s.holdsImage(child.PageObject); found || err != nil {
			return found, err
		}
	}
	return false, nil
}
