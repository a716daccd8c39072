// The llama.cpp calls that can throw, wrapped so that no C++ exception reaches Go.
#pragma once
#include "llama.h"

#ifdef __cplusplus
extern "C" {
#endif

// Returned in place of a count or a status when the call threw.
#define SHIM_THREW INT32_MIN

// Loads the back ends from folder, unless they are linked in.
void shim_init(const char *folder);
// The name of one of the CPU back end's features, counting from 0, or NULL after the last.
const char *shim_cpu_feature(int index);
// Moves the first error that llama.cpp logged since the last call into out.
void shim_take_error(char *out, size_t size);
// How many layers of the last model loaded went to a GPU, out of how many.
void shim_last_offload(int *offloaded, int *layers);

// A flag that Go raises to stop a load, or a decode on the CPU.
typedef struct shim_flag shim_flag;
shim_flag *shim_flag_new(void);
void shim_flag_set(shim_flag *flag, bool raised);
void shim_flag_free(shim_flag *flag);

struct llama_model *shim_load(const char *path, ggml_backend_dev_t gpu, bool vocab_only, shim_flag *stop);
struct llama_context *shim_new_context(struct llama_model *model, struct llama_context_params params, shim_flag *stop);
int32_t shim_decode(struct llama_context *context, struct llama_batch batch);
int32_t shim_tokenize(const struct llama_vocab *vocab, const char *text, int32_t length, llama_token *out, int32_t room);
int32_t shim_piece(const struct llama_vocab *vocab, llama_token token, char *out, int32_t room);

struct llama_sampler *shim_new_grammar(const struct llama_vocab *vocab, const char *gbnf);
int32_t shim_grammar_allowed(struct llama_sampler *sampler, llama_token *out, int32_t vocabulary_size);
int32_t shim_grammar_accept(struct llama_sampler *sampler, llama_token token);

float shim_log_sum_exp(const float *row, int32_t length);

#ifdef __cplusplus
}
#endif
