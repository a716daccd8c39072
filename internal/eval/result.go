package eval

import "chatie-local/record"

// Result is the score of one run. Rates lie between 0 and 1.
type Result struct {
	Name    string      `json:"name"`
	Task    record.Task `json:"task"`
	Seconds float64     `json:"seconds,omitempty"`
	// Headline is the task's main metric. The breakdowns, errors, curve and calibration all use it.
	Headline Measure `json:"headline"`
	// Others are the task's other metrics, as far as the gold labels allow them.
	Others       []Measure `json:"others"`
	ByType       []Measure `json:"by_type"`
	ByComplexity []Measure `json:"by_complexity"`
	Records      Coverage  `json:"records"`
	// HeldBack counts the distinct items found only among the candidates.
	HeldBack    int     `json:"held_back"`
	ValidJSON   float64 `json:"valid_json"`
	Conformance float64 `json:"conformance"`
	Errors      Errors  `json:"errors"`
	// Curve and Calibration are nil when the predictions have no confidences.
	Curve       []CurvePoint `json:"curve,omitempty"`
	Calibration *Calibration `json:"calibration,omitempty"`
	// Notes say what a reader must know to trust the figures. They hold no document text.
	Notes []string `json:"notes,omitempty"`
}

// Measure is micro precision, recall and F1 for one metric, type or class of complexity.
type Measure struct {
	Name      string  `json:"name"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
	Counts
	PrecisionInterval Interval `json:"precision_interval"`
	RecallInterval    Interval `json:"recall_interval"`
	F1Interval        Interval `json:"f1_interval"`
}

// Interval is a 95% bootstrap interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Counts are numbers of distinct items. Correct has a fraction only where a metric gives partial credit.
type Counts struct {
	Correct   float64 `json:"correct"`
	Predicted int     `json:"predicted"`
	Gold      int     `json:"gold"`
}

func (c *Counts) add(other Counts, times int) {
	c.Correct += other.Correct * float64(times)
	c.Predicted += other.Predicted * times
	c.Gold += other.Gold * times
}

func (c Counts) rates() (precision, recall, f1 float64) {
	return share(c.Correct, c.Predicted), share(c.Correct, c.Gold), share(2*c.Correct, c.Predicted+c.Gold)
}

func share(part float64, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return part / float64(whole)
}

// Coverage says how the two sets of records paired up. The lists hold ids.
type Coverage struct {
	Scored int `json:"scored"`
	// Missing and Failed records count as all missed. Incomplete ones are scored as they are.
	Missing    []string `json:"missing,omitempty"`
	Failed     []string `json:"failed,omitempty"`
	Incomplete []string `json:"incomplete,omitempty"`
	// Unlabelled gold records have no list for the task, and Extra predictions no gold record. Neither is scored.
	Unlabelled []string `json:"unlabelled,omitempty"`
	Extra      []string `json:"extra,omitempty"`
}
