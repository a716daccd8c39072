package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/tidwall/gjson"

	chatie "chatie-local"
	"chatie-local/record"
	"chatie-local/tasks"
)

const (
	anyPort = "--coordinate 127.0.0.1:0 "
	hasty   = "--worker-timeout 1s "
)

// wantLocalResult compares the output with that of an undisturbed local run, but for the documents that must have failed.
func (s site) wantLocalResult(flags string, failed ...string) {
	s.Helper()
	got := strings.SplitAfter(s.read("out.jsonl"), "\n")
	for _, name := range []string{"out.jsonl", "slow", "traps"} {
		s.must(os.RemoveAll(s.path(name)))
	}
	s.extract(flags).exits(0)
	want := strings.SplitAfter(s.read("out.jsonl"), "\n")
	if len(got) != len(want) {
		s.Fatalf("%d records, want %d", len(got)-1, len(want)-1)
	}
	for i, line := range got {
		if len(failed) > 0 && gjson.Get(line, "id").Str == failed[0] && gjson.Get(line, "status").Str == "failed" {
			failed = failed[1:]
		} else if line != want[i] {
			s.Fatalf("record %d\ngot  %.400s\nwant %.400s", i, line, want[i])
		}
	}
	if len(failed) > 0 {
		s.Errorf("%q did not fail", failed)
	}
}

func TestWorkersMayJoinDieAndHang(t *testing.T) {
	t.Parallel()
	s := newSite(t, 1500, 100)
	s.write("slow", "")
	run := s.extract(anyPort + hasty + "--no-worker")
	// Each worker is the only one at work, so it has shares in hand when the signal comes.
	var workers []*process
	for i, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGTERM, syscall.SIGSTOP, syscall.SIGKILL} {
		workers = append(workers, s.worker(run.address(), ""))
		workers[i].says("Joined")
		run.progresses()
		workers[i].signal(signal)
		run.says(fmt.Sprintf(`/%d (left|is silent)`, workers[i].command.Process.Pid))
	}
	workers[1].exits(0)
	s.worker(run.address(), "").says("Joined")
	run.progresses()
	workers[2].signal(syscall.SIGCONT) // It wakes with shares that are no longer its own.
	s.must(os.Remove(s.path("slow")))
	run.exits(0).says("Found 1600 items in 1501 documents")
	s.wantLocalResult("")
}

func TestARunResumesAcrossKillsLocallyOrNot(t *testing.T) {
	t.Parallel()
	s := newSite(t, 1500, 100)
	s.write("slow", "")
	run := s.extract("")
	run.progresses()
	run.kill()

	run = s.extract(anyPort + "--no-worker")
	address := run.address()
	worker := s.worker(address, "")
	for range 2 {
		run.progresses()
		run.kill()
		run = s.extract("--no-worker --coordinate " + address)
	}
	run.progresses()
	run.signal(os.Interrupt)
	run.exits(exitInterrupted)
	if joined := strings.Count(worker.said(), "Joined"); joined != 3 {
		t.Errorf("the worker joined %d runs:\n%s", joined, worker.said())
	}
	if left, _ := filepath.Glob(filepath.Join(s.cache, "chatie-queue*")); len(left) > 0 {
		t.Errorf("the queue left %q", left)
	}

	s.must(os.Remove(s.path("slow")))
	saved := int64(strings.Count(s.read("out.jsonl.journal"), "\n") - 1)
	s.extract("").exits(0)
	if redone := gjson.Get(s.read("stats.json"), "windows").Int(); redone != 1600-saved {
		t.Errorf("%d windows were done after %d were saved", redone, saved)
	}
	s.wantLocalResult("")
}

func TestADocumentThatKillsWorkersFailsAlone(t *testing.T) {
	t.Parallel()
	for _, deadly := range []struct{ trap, file, word, id, flags string }{
		{"CRASH", "short.jsonl", "day 20", "d20", ""},
		{"CRASH", "long.txt", "lease", "long.txt", ""}, // In every sentence.
		{"HANG", "short.jsonl", "day 20", "d20", "--patience 1500ms"},
	} {
		t.Run(deadly.trap+"/"+deadly.id, func(t *testing.T) {
			t.Parallel()
			s := newSite(t, 40, 70)
			s.write("traps", "")
			s.write(deadly.file, strings.ReplaceAll(s.read(deadly.file), deadly.word, deadly.trap))
			run := s.extract(anyPort + hasty + deadly.flags).exits(exitPartial)
			run.says(`"` + deadly.id + `" is failed: 2 workers died or hung`)
			s.wantLocalResult("", deadly.id)
		})
	}
}

func TestWorkersThatDieOnEverythingEndTheRun(t *testing.T) {
	t.Parallel()
	s := newSite(t, 16, 0)
	s.write("traps", "")
	s.write("short.jsonl", strings.ReplaceAll(s.read("short.jsonl"), "clerk", "CRASH"))
	s.extract(anyPort + hasty).exits(exitFailed).says("10 documents in a row .* a machine is probably at fault")
	if _, err := os.Stat(s.path("out.jsonl")); err == nil {
		t.Error("the run wrote its output")
	}
	s.must(os.Remove(s.path("traps")))
	s.extract(anyPort).exits(0).says("Found 16 items")
}

// writeAdapter writes a GGUF with no weights, tuned for people on instructions of its own.
func (s site) writeAdapter(name string) {
	settings, err := chatie.Request{Types: []string{"person"}}.Settings()
	s.must(err)
	tuning, err := tasks.NewTuning(settings)
	s.must(err)
	tuning.Instructions = "As the adapter was taught."
	manifest, err := json.Marshal(tuning)
	s.must(err)
	keys := map[string]string{
		"general.type": "adapter", "adapter.type": "lora", "general.architecture": "llama",
		"chatie.manifest": string(manifest), "chatie.base": `{"norms": {"norm": [1]}}`,
	}
	const version, tensors, typeF32, typeString = 3, 0, 6, 8
	order := binary.LittleEndian
	text := func(file []byte, text string) []byte {
		return append(order.AppendUint64(file, uint64(len(text))), text...)
	}
	file := order.AppendUint64(order.AppendUint64(order.AppendUint32([]byte("GGUF"), version), tensors), uint64(len(keys)+1))
	file = order.AppendUint32(order.AppendUint32(text(file, "adapter.lora.alpha"), typeF32), 0)
	for key, value := range keys {
		file = text(order.AppendUint32(text(file, key), typeString), value)
	}
	s.write(name, string(append(file, make([]byte, -len(file)&31)...)))
}

func TestEveryWorkerNeedsTheRunsAdapter(t *testing.T) {
	t.Parallel()
	const lora = "--lora tuned.gguf "
	s := newSite(t, 40, 5)
	s.writeAdapter("tuned.gguf")
	run := s.extract(anyPort + lora + "--no-worker")
	s.worker(run.address(), "").exits(exitUsage).says("another model or adapter")
	run.says("Refused worker .*another model or adapter")
	s.worker(run.address(), lora)
	run.exits(0).says("Found 45 items")
	s.wantLocalResult(lora)

	s.must(os.Remove(s.path("out.jsonl")))
	s.extract(anyPort + lora).exits(0) // Its own worker is given the adapter.
	s.wantLocalResult(lora)
}

func TestTheCoordinatorsOwnWorkerCountsAndEndsWithIt(t *testing.T) {
	t.Parallel()
	s := newSite(t, 300, 20)
	s.start("credentials -o keys gpu1.example").exits(0) // Its own worker does not depend on the certificate's names.
	s.extract(anyPort + "--credentials keys --context 9000 -m b").exits(0)
	shared := gjson.Parse(s.read("stats.json"))
	s.wantLocalResult("--context 9000 -m b")
	local := gjson.Parse(s.read("stats.json"))
	if ratio := shared.Get("tokens_fed").Float() / local.Get("tokens_fed").Float(); ratio < 0.9 || ratio > 1.2 ||
		shared.Get("windows").Int() != 320 || shared.Get("documents").Int() != 301 || shared.Get("device").Str != "1 x nothing" {
		t.Errorf("got %s, and locally %s", shared, local)
	}

	s.write("broken", "")
	s.extract(anyPort + "--overwrite").exits(exitFailed).says("(?s)the device is lost.*worker could not start")

	// A worker that outlived its coordinator would hold its GPU.
	s.must(os.Remove(s.path("broken")))
	s.write("slow", "")
	run := s.extract(anyPort + "--overwrite")
	pid := run.says(`/(\d+) joined`)[1]
	run.kill()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(5 * time.Millisecond) {
		if status, err := os.ReadFile("/proc/" + pid + "/stat"); err != nil || strings.Contains(string(status), ") Z ") {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the worker outlived its coordinator")
		}
	}
}

func TestOnlyMatchingWorkersWithTheTokenJoin(t *testing.T) {
	t.Parallel()
	s := newSite(t, 50, 0)
	for _, folder := range []string{"keys", "strange"} {
		s.start("credentials 127.0.0.1 -o " + folder).exits(0)
	}
	for folder, tokenFrom := range map[string]string{"copied": "keys", "stale": "strange"} {
		s.must(os.Mkdir(s.path(folder), 0o700))
		s.write(folder+"/ca.pem", s.read("keys/ca.pem"))
		s.write(folder+"/token", s.read(tokenFrom+"/token"))
	}
	run := s.extract(anyPort + "--no-worker --credentials keys")
	for flags, reason := range map[string]string{"": "cannot trust", "--credentials strange": "cannot trust", "--credentials stale": "refused the token"} {
		s.worker(run.address(), flags).exits(exitFailed).says(reason)
	}
	for flags, reason := range map[string]string{"-m b": "another model or adapter", "--context 300": "the same --context"} {
		s.worker(run.address(), "--credentials copied "+flags).exits(exitUsage).says(reason)
		run.says("Refused worker .*" + reason)
	}
	s.worker("tls://"+run.address(), "--credentials copied")
	if strings.Contains(run.exits(0).said(), strings.TrimSpace(s.read("keys/token"))) {
		t.Error("the token was printed")
	}
	s.wantLocalResult("")

	// With no credentials, the token is in the user's cache folder.
	run = s.extract(anyPort + "--no-worker --overwrite -m b")
	stranger := s
	stranger.cache = t.TempDir()
	stranger.worker(run.address(), "-m b").exits(exitFailed).says("refused the token")
	s.worker(run.address(), "-m b --credentials copied").exits(exitFailed).says("does not offer TLS")
	s.start("ner long.txt --coordinate " + run.address()).exits(exitFailed).says("choose another address")
}

// startNATS is a site's own server, whose messages are far smaller than a share.
func (s site) startNATS(port int, settings string) *server.Server {
	options := &server.Options{Host: "127.0.0.1", Port: port, NoSigs: true, StoreDir: s.TempDir(), MaxPayload: 2048}
	s.must(options.ProcessConfigString(settings))
	started, err := server.NewServer(options)
	s.must(err)
	s.Cleanup(started.Shutdown)
	if started.Start(); !started.ReadyForConnections(time.Minute) {
		s.Fatal("the server did not start")
	}
	return started
}

// stored is every message in a server's streams.
func (s site) stored(address string) (streams int, messages []string) {
	conn, err := nats.Connect(address)
	s.must(err)
	defer conn.Close()
	js, err := conn.JetStream()
	s.must(err)
	for info := range js.Streams() {
		streams++
		for sequence := info.State.FirstSeq; sequence <= info.State.LastSeq; sequence++ {
			if message, err := js.GetMsg(info.Config.Name, sequence); err == nil { // The others are acknowledged.
				messages = append(messages, string(message.Data))
			}
		}
	}
	return streams, messages
}

func TestAnExistingServerNeverStoresTextAndMayRestart(t *testing.T) {
	t.Parallel()
	s := newSite(t, 1500, 100)
	var examples strings.Builder
	for i := range 60 {
		example := record.Record{ID: fmt.Sprint(i), Text: fmt.Sprintf("Wren Calloway left Market Street on day %d.", i)}
		example.Entities = []record.Entity{{Mention: record.Mention{Text: "Wren Calloway", Type: "person"}}}
		s.must(json.NewEncoder(&examples).Encode(example))
	}
	s.write("examples.jsonl", examples.String())
	broker := s.startNATS(server.RANDOM_PORT, "jetstream: {}")
	address := broker.Addr().String()
	flags := hasty + "--examples examples.jsonl --no-worker --nats nats://" + address
	elsewhere := site{t, s.folder, t.TempDir()}
	elsewhere.worker(address, "").says("Waiting for a run")

	run := s.extract(flags)
	run.address()
	s.write("slow", "")
	run.progresses()
	s.start("ner long.txt --nats " + address).exits(exitFailed).says("another run is using")
	run.kill()
	if _, messages := s.stored(address); len(messages) == 0 || strings.Trim(strings.Join(messages, ""), "0123456789") != "" {
		t.Errorf("a killed run left %q", messages)
	}

	run = s.extract(flags)
	run.progresses()
	if streams, _ := s.stored(address); streams != 1 {
		t.Errorf("there are %d streams", streams)
	}
	port := broker.Addr().(*net.TCPAddr).Port
	broker.Shutdown()
	run.says("Lost the connection")
	s.must(os.Remove(s.path("slow")))
	s.startNATS(port, "jetstream: {}")
	run.exits(0)
	if streams, _ := s.stored(address); streams != 0 {
		t.Errorf("a finished run left %d streams", streams)
	}
	if fits, _ := filepath.Glob(filepath.Join(elsewhere.cache, "chatie-local", "fits")); len(fits) > 0 || !strings.Contains(s.read("out.jsonl"), `"fitted":true`) {
		t.Errorf("the worker fitted, or nobody did: %q", fits)
	}
	s.wantLocalResult("--examples examples.jsonl")
}

func TestAnExistingServerWithTLSAndAToken(t *testing.T) {
	t.Parallel()
	s := newSite(t, 20, 5)
	s.start("credentials 127.0.0.1 -o keys").exits(0)
	secured := fmt.Sprintf("tls: {cert_file: %q, key_file: %q, timeout: 60}\nauthorization: {token: %q, timeout: 60}\n",
		s.path("keys/cert.pem"), s.path("keys/key.pem"), strings.TrimSpace(s.read("keys/token")))
	through := func(settings string) *process {
		return s.extract("--credentials keys --nats tls://" + s.startNATS(server.RANDOM_PORT, settings).Addr().String())
	}
	through(secured).exits(exitFailed).says("must have JetStream")
	through(secured + "jetstream: {}").exits(0)
	s.wantLocalResult("")
}

// A simulation: each worker sleeps as long as a GPU would compute. With an instant model, the coordinator's processor time shows its ceiling.
func BenchmarkCluster(b *testing.B) {
	for _, setting := range []struct {
		pace               string
		workers, documents int
	}{{"gpu", 0, 16_000}, {"gpu", 1, 16_000}, {"gpu", 8, 16_000}, {"instant", 2, 100_000}} {
		b.Run(fmt.Sprintf("model=%s/workers=%d", setting.pace, setting.workers), func(b *testing.B) {
			for b.Loop() {
				s, flags := newSite(b, setting.documents, 0), ""
				if s.write(setting.pace, ""); setting.workers > 0 {
					flags = anyPort + "--no-worker"
				}
				run := s.extract(flags)
				for range setting.workers {
					s.worker(run.address(), "")
				}
				<-run.ended
				used, stats := run.exits(0).command.ProcessState, gjson.Parse(s.read("stats.json"))
				b.ReportMetric(float64(setting.documents)/stats.Get("extract_seconds").Float(), "passages/s")
				b.ReportMetric(stats.Get("tokens_fed").Float()/stats.Get("steps").Float(), "tokens/step")
				b.ReportMetric(float64(setting.documents)/(used.UserTime()+used.SystemTime()).Seconds(), "passages/coordinator-cpu-s")
				b.ReportMetric(float64(used.SysUsage().(*syscall.Rusage).Maxrss>>10), "coordinator-MB")
			}
		})
	}
}
