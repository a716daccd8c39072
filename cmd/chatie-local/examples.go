package main

import "strings"

// examples end each command's help. The empty path is the program's own.
var examples = map[string][]string{
	"": {
		"chatie-local models pull qwen2.5-7b",
		"chatie-local -m qwen2.5-7b ner --schema contract lease.pdf",
	},
	"ner": {
		"chatie-local -m qwen2.5-7b ner --types person,organization,date letter.docx",
		"chatie-local -m qwen2.5-7b ner --schema clinical notes/ -o findings.jsonl",
	},
	"re": {
		"chatie-local -m qwen2.5-7b re --schema contract lease.pdf",
		"chatie-local -m qwen2.5-7b re --schema my.yaml --examples labelled.jsonl filings/ -o relations.jsonl",
	},
	"ee":              {"chatie-local -m qwen2.5-7b ee --schema litigation opinion.pdf"},
	"kg":              {"chatie-local -m qwen2.5-7b kg reports/ -o graph.jsonl"},
	"eval":            {"chatie-local -m qwen2.5-7b eval ner --schema my.yaml --gold labelled.jsonl", "chatie-local -m qwen2.5-7b -m qwen3-8b eval re --gold labelled.jsonl"},
	"calibrate":       {"chatie-local -m qwen2.5-7b calibrate ner --schema my.yaml --examples labelled.jsonl"},
	"grammar":         {"chatie-local grammar ner --types person,drug", "chatie-local grammar re --stage 2 --text 'Ada joined Kestrel.'"},
	"score":           {"chatie-local score ner --gold labelled.jsonl --pred results.jsonl"},
	"export":          {"chatie-local export --format csv -o findings.csv results.jsonl", "chatie-local export --format graphml -o graph.graphml graph.jsonl"},
	"review":          {"chatie-local review results.jsonl -o review.html"},
	"serve":           {"chatie-local -m qwen2.5-7b serve", "chatie-local -m qwen2.5-7b serve --listen 0.0.0.0:8420 --credentials keys --schema my.yaml"},
	"doctor":          {"chatie-local doctor", "chatie-local -m qwen2.5-7b doctor"},
	"train prepare":   {"chatie-local train prepare --task ner --schema my.yaml -o prepared labelled.jsonl"},
	"worker":          {"chatie-local -m qwen2.5-7b worker --join gpu1.example.org:4222 --credentials secrets"},
	"train setup":     {"chatie-local train setup", "chatie-local train setup --wheels /media/usb/wheels"},
	"train run":       {"chatie-local -m qwen2.5-7b train run --base Qwen2.5-7B-Instruct -o adapter.gguf prepared"},
	"credentials":     {"chatie-local credentials -o secrets gpu1.example.org 10.0.0.5"},
	"schema list":     {"chatie-local schema list"},
	"schema show":     {"chatie-local schema show contract > my.yaml"},
	"schema check":    {"chatie-local schema check my.yaml"},
	"models list":     {"chatie-local models list"},
	"models pull":     {"chatie-local models pull qwen2.5-7b", "chatie-local models pull Qwen/Qwen3-8B-GGUF/Qwen3-8B-Q4_K_M.gguf -o /media/usb"},
	"completion bash": {"chatie-local completion bash >> ~/.bashrc"},
	"completion zsh":  {"chatie-local completion zsh >> ~/.zshrc"},
	"completion fish": {"chatie-local completion fish > ~/.config/fish/completions/chatie-local.fish"},
}

func examplesHelp(path string) string {
	return "\nEXAMPLES:\n   " + strings.Join(examples[path], "\n   ") + "\n"
}
