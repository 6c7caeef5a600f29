/* The sanitizers' options. They are built in because the runtime reads its variables from /proc,
   which under partial isolation only a run's first process can open. */
#ifndef __ASSEMBLER__
#pragma GCC system_header
#ifndef __clang__
/* -Og and the checks bring this warning on, so under -Werror it would fail a program that compiles. */
#pragma GCC diagnostic warning "-Wmaybe-uninitialized"
#endif
#ifdef __cplusplus
extern "C" {
#endif
#define OJUDGE_HOOK __attribute__((weak, visibility("default"), no_sanitize_address))

/* A finding ends in a signal, which no case can expect. The usual quarantine is 256 MiB. */
OJUDGE_HOOK const char *__asan_default_options(void) {
    return "abort_on_error=1:quarantine_size_mb=16:allocator_may_return_null=1:print_legend=0";
}

OJUDGE_HOOK const char *__ubsan_default_options(void) {
    return "abort_on_error=1:print_stacktrace=1";
}

#ifdef __linux__
/* Under names of their own, so that no header is needed and none is contradicted. */
void *__ojudge_opendir(const char *) __asm__("opendir");
int __ojudge_closedir(void *) __asm__("closedir");

/* The leak check would fail a right program that cannot list its own threads. */
OJUDGE_HOOK int __lsan_is_turned_off(void) {
    void *threads = __ojudge_opendir("/proc/self/task");
    return !threads || __ojudge_closedir(threads);
}
#endif

#undef OJUDGE_HOOK
#ifdef __cplusplus
}
#endif
#endif
