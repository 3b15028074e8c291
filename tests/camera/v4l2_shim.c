/* Preloaded, this hands a program's Video4Linux requests, and its waits for a frame, to tests/camera/v4l2.py. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/ioctl.h>
#include <stdarg.h>
#include <sys/select.h>

int (*on_request)(int descriptor, unsigned request, void *argument); /* gives 0 or an errno */
int (*on_wait)(long seconds);                                        /* gives 1 if a frame came */
static __thread int waiting_on = -1;

int ioctl(int descriptor, unsigned long request, ...) {
    va_list more;
    va_start(more, request);
    void *argument = va_arg(more, void *);
    va_end(more);
    if (!on_request || _IOC_TYPE(request) != 'V')
        return ((int (*)(int, unsigned long, void *))dlsym(RTLD_NEXT, "ioctl"))(descriptor, request, argument);
    int error = on_request(descriptor, request, argument);
    waiting_on = error == EAGAIN ? descriptor : -1;
    errno = error;
    return error ? -1 : 0;
}

int select(int count, fd_set *reads, fd_set *writes, fd_set *faults, struct timeval *limit) {
    if (waiting_on >= 0 && reads && FD_ISSET(waiting_on, reads))
        return on_wait(limit->tv_sec);
    int (*real)(int, fd_set *, fd_set *, fd_set *, struct timeval *) = dlsym(RTLD_NEXT, "select");
    return real(count, reads, writes, faults, limit);
}
