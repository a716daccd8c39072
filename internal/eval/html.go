package eval

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"strings"
)

//go:embed report.html
var reportSource string

var reportTemplate = template.Must(template.New("report").Funcs(template.FuncMap{
	"percent": percent,
	"tick":    func(rate float64) string { return fmt.Sprintf("%.0f", 100*rate) },
	"x":       plotX,
	"y":       plotY,
	"path":    plotPath,
	"kinds":   Errors.named,
}).Parse(reportSource))

// runColours is how many colours report.html defines. Runs are numbered too, so colour never stands alone.
const runColours = 8

// plot has both axes from 0 to 100%.
type plot struct {
	Title, Caption, XLabel, YLabel string
	Diagonal                       bool
	Series                         []series
}

type series struct {
	numberedRun
	Line []point
	Dots []point
	// Badge is where the run's number is drawn.
	Badge point
}

type point struct {
	X, Y float64
	Tip  string
}

type numberedRun struct {
	Result
	Number, Colour int
}

// WriteHTML writes one page that compares the results. It has no script, makes no request, and holds document text.
func WriteHTML(w io.Writer, results []Result) error {
	runs := make([]numberedRun, len(results))
	for i, r := range results {
		runs[i] = numberedRun{r, i + 1, i % runColours}
	}
	return reportTemplate.Execute(w, map[string]any{
		"Runs":   runs,
		"Notes":  Notes(results),
		"Tables": tables(results),
		"Plots":  []plot{conformancePlot(runs), curvePlot(runs), calibrationPlot(runs)},
		"Ticks":  []float64{0, 0.2, 0.4, 0.6, 0.8, 1},
	})
}

func conformancePlot(runs []numberedRun) plot {
	p := plot{
		Title: "Conformance against F1", XLabel: "answers that fit the schema, %", YLabel: "F1",
		Caption: "Lines show the 95% interval. The best runs are at the top right.",
	}
	for _, r := range runs {
		h := r.Headline
		p.Series = append(p.Series, series{
			numberedRun: r,
			Line:        []point{{X: r.Conformance, Y: h.F1Interval.Low}, {X: r.Conformance, Y: h.F1Interval.High}},
			Badge:       point{r.Conformance, h.F1, fmt.Sprintf("conformance %s, F1 %s", percent(r.Conformance), percent(h.F1))},
		})
	}
	return p
}

func curvePlot(runs []numberedRun) plot {
	p := plot{
		Title: "Precision against recall", XLabel: "recall", YLabel: "precision",
		Caption: "Each dot is a confidence threshold, with held-back items included. The number marks the run as scored.",
	}
	tip := func(what string, precision, recall, f1 float64) point {
		return point{recall, precision, fmt.Sprintf("%s: precision %s, recall %s, F1 %s", what, percent(precision), percent(recall), percent(f1))}
	}
	for _, r := range runs {
		s := series{numberedRun: r, Badge: tip("as scored", r.Headline.Precision, r.Headline.Recall, r.Headline.F1)}
		for _, c := range r.Curve {
			s.Line = append(s.Line, tip(fmt.Sprintf("threshold %.2f", c.Threshold), c.Precision, c.Recall, c.F1))
		}
		s.Dots = s.Line
		p.Series = append(p.Series, s)
	}
	return p
}

func calibrationPlot(runs []numberedRun) plot {
	p := plot{
		Title: "Confidence against accuracy", XLabel: "mean confidence, %", YLabel: "items that are right, %", Diagonal: true,
		Caption: "Under the diagonal a run is too sure of itself. The number marks the bin with most items.",
	}
	for _, r := range runs {
		if r.Calibration == nil {
			continue
		}
		s, most := series{numberedRun: r}, 0
		for _, bin := range r.Calibration.Bins {
			dot := point{bin.Confidence, bin.Accuracy, fmt.Sprintf("%d items, confidence %s, right %s", bin.Items, percent(bin.Confidence), percent(bin.Accuracy))}
			s.Line = append(s.Line, dot)
			if bin.Items > most {
				s.Badge, most = dot, bin.Items
			}
		}
		s.Dots = s.Line
		p.Series = append(p.Series, s)
	}
	if len(p.Series) == 0 {
		p.Caption = "No run has confidences."
	}
	return p
}

// plotX and plotY map a rate into the 340 by 320 view box of report.html.
func plotX(rate float64) string { return fmt.Sprintf("%.1f", 46+280*rate) }
func plotY(rate float64) string { return fmt.Sprintf("%.1f", 276-262*rate) }

func plotPath(points []point) string {
	pairs := make([]string, len(points))
	for i, p := range points {
		pairs[i] = plotX(p.X) + "," + plotY(p.Y)
	}
	return strings.Join(pairs, " ")
}
