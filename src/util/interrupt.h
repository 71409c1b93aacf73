/*
 * Tidying up when Ctrl-C, a hang-up or SIGTERM ends the process. A signal handler may do next to
 * nothing, so it wakes a thread that does the work. There is one guard for the whole process.
 */
#ifndef GB_UTIL_INTERRUPT_H
#define GB_UTIL_INTERRUPT_H

/*
 * `tidy` runs while the other threads go on, and then the signal ends the process. Signals that are
 * ignored or handled stay so, and if no thread can be started there is no guard.
 */
void gb_interrupt_guard(void (*tidy)(void *context), void *context);
/* From here on `tidy` is not called, and a signal waits for the end of the guard. */
void gb_interrupt_defer(void);
/* Like gb_interrupt_defer(), it does nothing without a guard. */
void gb_interrupt_end(void);

#endif
