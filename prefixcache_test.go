package chatie_test

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	chatie "chatie-local"
	"chatie-local/internal/testenv"
	"chatie-local/record"
	"chatie-local/tasks"
)

func TestASavedPrefixIsNotFedAgainAndChangesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("a real model is slow")
	}
	folder := filepath.Join(t.TempDir(), "prefixes")
	run := func(types ...string) (*record.Record, int) {
		extractor := must(chatie.Open(t.Context(), testenv.Model(t), chatie.Options{PrefixCache: folder}))
		defer extractor.Close()
		task := must(extractor.Prepare(t.Context(), chatie.Request{Types: types, Strategy: tasks.SchemaOnly, MinConfidence: new(0.0)}))
		return must(task.Extract(t.Context(), "Laura Chen lives in Paris.")), task.Stats().PrefixTokens
	}
	computed, fed := run("person")
	if len(computed.Entities) == 0 || fed == 0 {
		t.Fatalf("%d prefix tokens gave %+v", fed, computed)
	}
	if restored, fedAgain := run("person"); fedAgain != 0 || !reflect.DeepEqual(computed, restored) {
		t.Errorf("with %d tokens fed again, %+v became %+v", fedAgain, computed, restored)
	}

	path := must(filepath.Glob(filepath.Join(folder, "*")))[0]
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 {
		t.Errorf("the file's mode is %o", mode)
	}
	damaged := must(os.ReadFile(path))
	damaged[len(damaged)/2]++
	if err := os.WriteFile(path, damaged, 0o600); err != nil {
		t.Fatal(err)
	}
	if mended, fedAgain := run("person"); fedAgain != fed || !reflect.DeepEqual(computed, mended) {
		t.Errorf("after damage, %d tokens of %d were fed, and gave %+v", fedAgain, fed, mended)
	}
	if _, fedOther := run("city"); fedOther == 0 {
		t.Error("another prompt was restored from this one's file")
	}
}
