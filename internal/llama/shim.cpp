#include "shim.h"

#include <atomic>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string>
#include <vector>

struct shim_flag {
    std::atomic<bool> raised{false};
};

namespace {

std::mutex log_mutex;
std::string first_error;
int offloaded_layers, all_layers;

// llama.cpp gives the reason for a failure, and where the layers went, only in its log. Nothing from that log is printed.
void read_log(ggml_log_level level, const char *text, void *) {
    std::lock_guard<std::mutex> lock(log_mutex);
    if (level == GGML_LOG_LEVEL_ERROR && first_error.empty()) first_error = text;
    sscanf(text, "load_tensors: offloaded %d/%d layers", &offloaded_layers, &all_layers);
}

// An exception's message is discarded, because it may quote a document.
template <typename Result, typename Call> Result guarded(Result failure, Call call) {
    try {
        return call();
    } catch (...) {
        return failure;
    }
}

bool is_raised(void *flag) { return static_cast<shim_flag *>(flag)->raised.load(std::memory_order_relaxed); }

}  // namespace

void shim_init(const char *folder) {
    setenv("GGML_NO_BACKTRACE", "1", 0);  // A debugger's backtrace could show a document.
    llama_log_set(read_log, nullptr);
    unsetenv("GGML_BACKEND_PATH");  // It names one more library to load, perhaps in the current directory.
    if (ggml_backend_reg_count() == 0) ggml_backend_load_all_from_path(folder);
    // With no back end at all, this would look for one in the current directory.
    if (ggml_backend_reg_count() > 0) llama_backend_init();
}

const char *shim_cpu_feature(int index) {
    ggml_backend_reg_t cpu = ggml_backend_reg_by_name("CPU");
    if (!cpu) return nullptr;
    auto features = reinterpret_cast<ggml_backend_get_features_t>(ggml_backend_reg_get_proc_address(cpu, "ggml_backend_get_features"));
    return features(cpu)[index].name;
}

void shim_take_error(char *out, size_t size) {
    std::lock_guard<std::mutex> lock(log_mutex);
    snprintf(out, size, "%s", first_error.c_str());
    first_error.clear();
}

void shim_last_offload(int *offloaded, int *layers) {
    std::lock_guard<std::mutex> lock(log_mutex);
    *offloaded = offloaded_layers;
    *layers = all_layers;
}

shim_flag *shim_flag_new(void) { return new shim_flag; }
void shim_flag_set(shim_flag *flag, bool raised) { flag->raised = raised; }
void shim_flag_free(shim_flag *flag) { delete flag; }

llama_model *shim_load(const char *path, ggml_backend_dev_t gpu, bool vocab_only, shim_flag *stop) {
    ggml_backend_dev_t devices[] = {gpu, nullptr};
    llama_model_params params = llama_model_default_params();
    params.devices = devices;
    params.n_gpu_layers = gpu ? -1 : 0;
    params.vocab_only = vocab_only;
    // The CPU back end repacks the weights, so a mapped file would hold them in memory twice.
    if (!gpu) params.load_mode = LLAMA_LOAD_MODE_NONE;
    params.progress_callback = [](float, void *flag) { return !is_raised(flag); };
    params.progress_callback_user_data = stop;
    return guarded<llama_model *>(nullptr, [&] { return llama_model_load_from_file(path, params); });
}

llama_context *shim_new_context(llama_model *model, llama_context_params params, shim_flag *stop) {
    params.abort_callback = is_raised;
    params.abort_callback_data = stop;
    return guarded<llama_context *>(nullptr, [&] { return llama_init_from_model(model, params); });
}

int32_t shim_decode(llama_context *context, llama_batch batch) {
    return guarded(SHIM_THREW, [&] {
        int32_t status = llama_decode(context, batch);
        llama_synchronize(context);
        return status;
    });
}

int32_t shim_tokenize(const llama_vocab *vocab, const char *text, int32_t length, llama_token *out, int32_t room) {
    return guarded(SHIM_THREW, [&] { return llama_tokenize(vocab, text, length, out, room, false, false); });
}

int32_t shim_piece(const llama_vocab *vocab, llama_token token, char *out, int32_t room) {
    return guarded(SHIM_THREW, [&] { return llama_token_to_piece(vocab, token, out, room, 0, true); });
}

llama_sampler *shim_new_grammar(const llama_vocab *vocab, const char *gbnf) {
    return guarded<llama_sampler *>(nullptr, [&] { return llama_sampler_init_grammar(vocab, gbnf, "root"); });
}

int32_t shim_grammar_allowed(llama_sampler *sampler, llama_token *out, int32_t vocabulary_size) {
    return guarded(SHIM_THREW, [&] {
        std::vector<llama_token_data> tokens(vocabulary_size);
        for (llama_token id = 0; id < vocabulary_size; id++) tokens[id] = {id, 0, 0};
        llama_token_data_array all = {tokens.data(), tokens.size(), -1, false};
        llama_sampler_apply(sampler, &all);
        int32_t count = 0;
        for (const llama_token_data &token : tokens) {
            if (std::isfinite(token.logit)) out[count++] = token.id;
        }
        return count;
    });
}

int32_t shim_grammar_accept(llama_sampler *sampler, llama_token token) {
    return guarded(SHIM_THREW, [&] {
        llama_sampler_accept(sampler, token);
        return 0;
    });
}
