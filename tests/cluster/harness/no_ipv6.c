// Preloaded into Chromium, which otherwise aims a socket at a public resolver to learn whether IPv6 works. No flag
// turns that off, so it gets no IPv6 socket.
#include <errno.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

int socket(int family, int type, int protocol) {
  if (family == AF_INET6) {
    errno = EAFNOSUPPORT;
    return -1;
  }
  return (int)syscall(SYS_socket, family, type, protocol);
}
