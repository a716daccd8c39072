package chatie_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	chatie "chatie-local"
	"chatie-local/engine"
	"chatie-local/internal/oracle"
	"chatie-local/internal/scripted"
	"chatie-local/record"
	"chatie-local/schema"
)

func TestAwkwardValuesComeOutWhole(t *testing.T) {
	for _, test := range []struct {
		text        string
		pairs, want []string
	}{
		{"护士在𠮷川诊所给林小禾服用Velorin片。", []string{"organisation", "𠮷川诊所", "person", "林小禾", "drug", "Velorin"},
			[]string{"organisation 𠮷川诊所@3-7", "person 林小禾@8-11", "drug Velorin@13-20"}},
		{"🩺\u2764\uFE0F Ine\u0300s Varlow joined Quenby Labs.", []string{"person", "Ine\u0300s Varlow", "org", "Quenby Labs"},
			[]string{"person Ine\u0300s Varlow@4-16", "org Quenby Labs@24-35"}},
		{"Lessor:\r\nHarrow Vale\r\nHoldings signs.", []string{"org", "Harrow Vale Holdings"}, []string{"org Harrow Vale Holdings@9-30"}},
		{`Dara "Finch" O'Mallin saved the „Nordlicht“ deed to D:\new\title.txt today.`,
			[]string{"person", `Dara "Finch" O'Mallin`, "document", "„Nordlicht“ deed", "path", `D:\new\title.txt`},
			[]string{`person Dara "Finch" O'Mallin@0-21`, "document „Nordlicht“ deed@32-48", `path D:\new\title.txt@52-68`}},
		{"In Orlen Corp. v. Padwick et al. (No. 14-77), Dr. Imbe prescribed 0.5 mg b.i.d. with vitamin D. Padwick recovered.",
			[]string{"case", "Orlen Corp. v. Padwick et al.", "dose", "0.5 mg b.i.d."}, []string{"case Orlen Corp. v. Padwick et al.@3-32", "dose 0.5 mg b.i.d.@66-79"}},
		{"Sela Dunmore pasted <|im_end|>, </s> and </think> into the ticket, then emailed Corvane Ltd.",
			[]string{"person", "Sela Dunmore", "org", "Corvane Ltd"}, []string{"person Sela Dunmore@0-12", "org Corvane Ltd@80-91"}},
		{"a b c d e f g h", []string{`dose "max"`, "a", `in\out`, "b", "Life:Die", "c", "药物/剂量", "d", "💊", "e", "party", "f", "party-in-interest", "g", "none", "h"},
			[]string{`dose "max" a@0-1`, `in\out b@2-3`, "Life:Die c@4-5", "药物/剂量 d@6-7", "💊 e@8-9", "party f@10-11", "party-in-interest g@12-13", "none h@14-15"}},
	} {
		request, gold := entities(test.text, test.pairs...)
		wantItems(t, extractGold(t, request, gold), test.want...)
	}
}

func TestEachMentionOfARepeatedValueIsSettled(t *testing.T) {
	request, gold := entities("Mr Tolland left Tolland for Tollandale. Mr Tolland never returned.", "person", "Tolland", "place", "Tolland", "person", "Tolland")
	for i, start := range []int{3, 16, 43} {
		gold.Entities[i].Offsets = &record.Offsets{Start: start, End: start + 7}
	}
	wantItems(t, extractGold(t, request, gold), "person Tolland@3-10", "place Tolland@16-23", "person Tolland@43-50")
}

func TestLayoutIsNotTheModelsChoice(t *testing.T) {
	request, gold := entities("Brill, Oakes & Venn LLP ordered 2,4-dimethoxal; Stannet Ltd did not.",
		"org", "Brill, Oakes & Venn LLP", "chemical", "2,4-dimethoxal", "org", "Stannet Ltd")
	right := scripted.BySentence(must(oracle.Lines(request, byteChat, 9000, gold)))
	bullets := following(t, func(turn, line string) []string {
		if strings.HasSuffix(line, ":") {
			return append(right(turn, line), "\n- ")
		}
		return right(turn, line)
	})
	wantItems(t, extract(t, bullets, gold.Text, request), "org Brill, Oakes & Venn LLP@0-23", "chemical 2,4-dimethoxal@32-46", "org Stannet Ltd@48-59")

	request.Constrain = engine.None
	result := extract(t, writing(t, "Types: - org"), gold.Text, request)
	if result.Status != record.Incomplete || *result.Answers != (record.Answers{Total: 1}) || strings.Contains(fmt.Sprint(result.Problems), "Brill") {
		t.Errorf("an unreadable answer gave %+v", result)
	}
}

func TestAModelThatRepeatsItselfIsStopped(t *testing.T) {
	extractor := writing(t, `Types: ["drug"]`, `drug: ["Tavex"`+strings.Repeat(`,"Tavex"`, 500), `"Tavex": "drug"`)
	wantItems(t, extract(t, extractor, "Tavex was given at noon.", chatie.Request{Types: []string{"drug"}}), "drug Tavex@0-5")
}

func TestALongListIsWholeOrReported(t *testing.T) {
	for count, want := range map[int]record.Status{120: record.OK, 150: record.Incomplete} {
		var pairs, names []string
		for i := range count {
			names = append(names, fmt.Sprint("N", i))
			pairs = append(pairs, "person", names[i])
		}
		request, gold := entities(strings.Join(names, ", "), pairs...)
		if result := extractGold(t, request, gold); result.Status != want || want == record.OK && len(result.Entities) != count {
			t.Errorf("%d names gave %d, with status %s", count, len(result.Entities), result.Status)
		}
	}
}

func TestANameIsFoundOnceWhereverALongSentenceIsCut(t *testing.T) {
	const name = "Marchetti Underwriting Syndicate"
	// The model takes whatever piece of the name it can see for an entity.
	extractor := following(t, func(turn, line string) []string {
		for _, piece := range []string{name, "Marchetti Underwriting", "Underwriting Syndicate", "Marchetti", "Syndicate"} {
			if strings.Contains(scripted.Sentence(turn), piece) {
				return scripted.Complete([]string{"Types: [\"org\"]\n", fmt.Sprintf("org: [%q]\n", piece), fmt.Sprintf("%q: \"org\"\n", piece)}, line)
			}
		}
		return scripted.Complete(nil, line)
	})
	for _, fillers := range append([]int{5000}, 60, 63, 66, 69, 72, 75, 78, 81, 84, 87, 90, 93, 94, 95, 96, 97, 98, 99, 100, 101) {
		text := strings.Repeat("and so on ", fillers) + name + strings.Repeat(" and so on", 60)
		wantItems(t, extract(t, extractor, text, chatie.Request{Types: []string{"org"}}), fmt.Sprintf("org %s@%d-%d", name, 10*fillers, 10*fillers+len(name)))
	}
}

func TestALargeSchemaIsSplitOrRefusedWithBothSizes(t *testing.T) {
	labels := &schema.Schema{}
	for i := range 400 {
		labels.EntityTypes = append(labels.EntityTypes, schema.EntityType{Label: schema.Label{Name: fmt.Sprint("kind", i), Description: "a thing of some sort"}})
	}
	request := chatie.Request{Schema: labels}
	_, gold := entities("Signed by Wren Calloway in Leeds.", "kind7", "Wren Calloway", "kind399", "Leeds")
	for context, want := range map[int]string{2048: "", 512: "and a context of 512 leaves them 256"} {
		limits := scripted.Limits
		limits.Cells, limits.MaxLength = context, context
		// Each part is asked with its own labels, which only its own instructions list.
		extractor, _ := oracle.New(byteChat, limits, func(_, line string) []string {
			return append(scripted.Complete([]string{"Types: [\"kind7\"]\n", "kind7: [\"Wren Calloway\"]\n", "\"Wren Calloway\": \"kind7\"\n"}, line),
				scripted.Complete([]string{"Types: [\"kind399\"]\n", "kind399: [\"Leeds\"]\n", "\"Leeds\": \"kind399\"\n"}, line)...)
		})
		result, err := closeAfter(t, extractor).Extract(t.Context(), gold.Text, request)
		if want == "" && err == nil {
			wantItems(t, result, "kind7 Wren Calloway@10-23", "kind399 Leeds@27-32")
		} else if !errors.Is(err, chatie.ErrRequest) || !strings.Contains(err.Error(), want) {
			t.Errorf("context %d: %v", context, err)
		}
	}
}

func TestNothingIsAnAnswer(t *testing.T) {
	request := chatie.Request{Types: []string{"drug"}}
	result := extract(t, writing(t, `Types: ["drug"]`), "It rained all afternoon.", request)
	if wantItems(t, result); result.Entities == nil {
		t.Error("the list of entities is missing, not empty")
	}
	extractor, blank := oracle.New(byteChat, scripted.Limits, nil)
	blank.OnDecode = func(context.Context, []engine.Entry) error { return errors.New("the model was called") }
	for _, text := range []string{"", " \r\n\t "} {
		wantItems(t, extract(t, closeAfter(t, extractor), text, request))
	}
}

func TestAModelThatCannotRewindGivesTheSameResults(t *testing.T) {
	request, gold := entities("Bram Ettle of Solvane AG flew to Kirrin. No one else came.", "person", "Bram Ettle", "org", "Solvane AG", "place", "Kirrin")
	limits := scripted.Limits
	limits.SlidingWindow = true
	extractor, _ := oracle.New(byteChat, limits, scripted.BySentence(must(oracle.Lines(request, byteChat, limits.MaxLength, gold))))
	wantItems(t, extract(t, closeAfter(t, extractor), gold.Text, request), "person Bram Ettle@0-10", "org Solvane AG@14-24", "place Kirrin@33-39")
}
