/* The sanitizers' options. They are built in, so that they hold whatever starts the program. */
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

#undef OJUDGE_HOOK
#ifdef __cplusplus
}
#endif
#endif
