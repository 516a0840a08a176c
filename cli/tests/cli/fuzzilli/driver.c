// A shell around QuickJS that is built as Fuzzilli's targets are. It runs a file, or with --reprl
// the scripts that arrive on Fuzzilli's descriptors. Only QuickJS itself is instrumented.

#include <assert.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "quickjs.h"

enum { COMMANDS = 100, STATUSES = 101, SCRIPT = 102, OUTPUT = 103 };
enum { MAP_BYTES = 1 << 20, MAX_SCRIPT_BYTES = 16 << 20 };

static struct {
  uint32_t count;
  uint8_t bits[];
} *edges;
static uint32_t *first_guard;

static void number_guards(void) {
  for (uint32_t index = 0; index < edges->count; index++) first_guard[index] = index + 1;
}

void __sanitizer_cov_trace_pc_guard_init(uint32_t *start, const uint32_t *stop) {
  if (edges) return;
  const char *name = getenv("SHM_ID");
  int memory = name ? shm_open(name, O_RDWR, 0) : -1;
  if (name && memory < 0) abort();
  int sharing = name ? MAP_SHARED : MAP_PRIVATE | MAP_ANONYMOUS;
  edges = mmap(NULL, MAP_BYTES, PROT_READ | PROT_WRITE, sharing, memory, 0);
  edges->count = (uint32_t)(stop - start);
  first_guard = start;
  number_guards();
  printf("[COV] %u edges\n", edges->count);
}

void __sanitizer_cov_trace_pc_guard(uint32_t *guard) {
  edges->bits[*guard / 8] |= 1U << *guard % 8;
  *guard = 0;
}

static JSValue write_line(JSContext *context, int descriptor, JSValue value) {
  const char *text = JS_ToCString(context, value);
  if (!text) return JS_EXCEPTION;
  fflush(stdout);
  dprintf(descriptor, "%s\n", text);
  JS_FreeCString(context, text);
  return JS_UNDEFINED;
}

static JSValue print(JSContext *context, JSValue self, int count, JSValue *values) {
  return write_line(context, STDOUT_FILENO, count > 0 ? values[0] : self);
}

static JSValue fuzzilli(JSContext *context, JSValue self, int count, JSValue *values) {
  return write_line(context, OUTPUT, count > 1 ? values[1] : self);
}

// Stands in for a builtin, so that a test can make an assertion fail.
static JSValue hypot_of_few(JSContext *context, JSValue self, int count, JSValue *values, int magic,
                            JSValue *original) {
  assert(count < magic);
  return JS_Call(context, *original, self, count, values);
}

static void define_globals(JSContext *context) {
  JSValue global = JS_GetGlobalObject(context), math = JS_GetPropertyStr(context, global, "Math");
  JSValue original = JS_GetPropertyStr(context, math, "hypot");
  JS_SetPropertyStr(context, global, "print", JS_NewCFunction(context, print, "print", 1));
  JS_SetPropertyStr(context, global, "fuzzilli", JS_NewCFunction(context, fuzzilli, "fuzzilli", 2));
  JS_SetPropertyStr(context, math, "hypot",
                    JS_NewCFunctionData2(context, hypot_of_few, "hypot", 2, 9, 1, &original));
  JS_FreeValue(context, original);
  JS_FreeValue(context, math);
  JS_FreeValue(context, global);
}

// Returns 1 if the script threw.
static int run(const char *text, size_t length) {
  JSRuntime *runtime = JS_NewRuntime();
  JSContext *context = JS_NewContext(runtime);
  JSContext *of_job = NULL;
  define_globals(context);
  JSValue result = JS_Eval(context, text, length, "script", JS_EVAL_TYPE_GLOBAL);
  int has_thrown = JS_IsException(result);
  if (has_thrown) {
    result = JS_GetException(context);
    write_line(context, STDERR_FILENO, result);
  }
  JS_FreeValue(context, result);
  while (!has_thrown && JS_ExecutePendingJob(runtime, &of_job) != 0) continue;
  JS_FreeContext(context);
  JS_FreeRuntime(runtime);
  return has_thrown;
}

static int serve(char *text) {
  char word[4];
  uint64_t length = 0;
  if (write(STATUSES, "HELO", 4) != 4 || read(COMMANDS, word, 4) != 4) return 2;
  if (memcmp(word, "HELO", 4) != 0) abort();
  // Some targets map the script and others read it, so both have to give the same.
  const char *mapped = mmap(NULL, MAX_SCRIPT_BYTES, PROT_READ, MAP_SHARED, SCRIPT, 0);
  while (read(COMMANDS, word, 4) == 4) {
    if (memcmp(word, "exec", 4) != 0 || read(COMMANDS, &length, 8) != 8) abort();
    if (read(SCRIPT, text, length) != (ssize_t)length || memcmp(text, mapped, length) != 0) abort();
    text[length] = 0;
    int status = run(text, length) << 8;
    if (write(STATUSES, &status, 4) != 4) return 2;
    number_guards();
  }
  return 0;
}

int main(int count, char **arguments) {
  static char text[MAX_SCRIPT_BYTES + 1];
  if (count != 2) return 2;
  if (strcmp(arguments[1], "--reprl") == 0) return serve(text);
  ssize_t length = read(open(arguments[1], O_RDONLY), text, MAX_SCRIPT_BYTES);
  return length < 0 ? 2 : run(text, (size_t)length);
}
