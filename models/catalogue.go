package models

// Recommended is a GGUF on the Hugging Face hub that suits extraction.
type Recommended struct {
	// Name is what -m and "models pull" call it.
	Name string
	// File is in Repository. For a split model it is the first part.
	Repository, File string
	Licence          string
	// Bytes is the size of all parts, to the nearest 10 MB.
	Bytes int64
}

// Catalogue lists the recommended models, our first choice first. Each is its publisher's own GGUF where there is one.
func Catalogue() []Recommended {
	return []Recommended{
		{"qwen2.5-7b", "Qwen/Qwen2.5-7B-Instruct-GGUF", "qwen2.5-7b-instruct-q4_k_m-00001-of-00002.gguf", "Apache-2.0", 4.68e9},
		{"qwen3-8b", "Qwen/Qwen3-8B-GGUF", "Qwen3-8B-Q4_K_M.gguf", "Apache-2.0", 5.03e9},
		{"llama-3.1-8b", "bartowski/Meta-Llama-3.1-8B-Instruct-GGUF", "Meta-Llama-3.1-8B-Instruct-Q4_K_M.gguf", "Llama 3.1 Community", 4.92e9},
		{"mistral-7b-v0.3", "bartowski/Mistral-7B-Instruct-v0.3-GGUF", "Mistral-7B-Instruct-v0.3-Q4_K_M.gguf", "Apache-2.0", 4.37e9},
		{"gemma-2-9b", "bartowski/gemma-2-9b-it-GGUF", "gemma-2-9b-it-Q4_K_M.gguf", "Gemma Terms of Use", 5.76e9},
		{"qwen3-4b", "Qwen/Qwen3-4B-GGUF", "Qwen3-4B-Q4_K_M.gguf", "Apache-2.0", 2.50e9},
		{"qwen2.5-1.5b", "Qwen/Qwen2.5-1.5B-Instruct-GGUF", "qwen2.5-1.5b-instruct-q4_k_m.gguf", "Apache-2.0", 1.12e9},
		{"smollm2-1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", "smollm2-1.7b-instruct-q4_k_m.gguf", "Apache-2.0", 1.06e9},
	}
}
