package fuzzy

import "testing"

func TestMatch(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Kestrel_Shipping_(company)", `"kestrel shipping"`, true},
		{"Renwick, Ada", "Ada Renwik", true},
		{"abcd", "abce", true}, // Exactly 75.
		{"abc", "abd", false},
		{"Hull", "the port of Hull", true},
		{"Ada", "Canada Water", false},
		{"北京", "北京大学", true},
		{"王小明", "王大明", false}, // 67.
		{"上海", "海上", false},
		{"青岚网络公司", "青岚网路公司", true},
		{"O’Neil", "ONeil", true},
		{`"1974-08-01"`, "August 1st, 1974", true},
		{"1974-09-01", "the 1st of Sept. 1974", true},
		{"1974-08-01", "1974年8月1日", true},
		{"1974-08-01", "1974-08-02", false},
		{"1974-08-01", "1974", false},
		{"1974", "1975", false},
		{"252000.0 (millimetres)", "252,000", true},
		{"1.50", "1.5", true},
		{"100", "1", false},
		{"-5", "5", false},
		{"COVID-19", "covid 19", true},
		{"dose of 2.5 mg", "dose of 25 mg", false},
		{"+", "+", true},
		{"+", "-", false},
		{"", "Hull", false},
	} {
		a, b := NewName(c.a), NewName(c.b)
		if Match(a, b) != c.want || Match(b, a) != c.want {
			t.Errorf("Match(%q, %q) is not %v", a, b, c.want)
		}
	}
}
