/* A server with no game, which shows the least CPU that the benchmark's socket traffic can cost. It discards what
 * clients send, and 30 times a second it sends each client a WebSocket frame of about the size that Castline sends.
 * It answers a line on standard input with its tick count, and exits when standard input closes. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

enum { MOST_SOCKETS = 65536, TICK_RATE = 30, FRAME_BYTES = 24 };

static void watch(int poller, int fd) {
  struct epoll_event event = {.events = EPOLLIN, .data.fd = fd};
  epoll_ctl(poller, EPOLL_CTL_ADD, fd, &event);
}

int main(int argc, char **argv) {
  static char is_open[MOST_SOCKETS], discarded[4096], frame[FRAME_BYTES] = {(char)0x82, FRAME_BYTES - 2};
  static const char upgrade[] = "HTTP/1.1 101 Switching Protocols\r\n\r\n";
  if (argc != 2) return 2;
  struct sockaddr_in address = {AF_INET, htons(atoi(argv[1])), {htonl(INADDR_LOOPBACK)}, {0}};
  struct itimerspec period = {{0, 1000000000 / TICK_RATE}, {0, 1}};
  int listener = socket(AF_INET, SOCK_STREAM, 0), timer = timerfd_create(CLOCK_MONOTONIC, 0);
  int poller = epoll_create1(0), yes = 1, highest_fd = 0;
  unsigned long ticks = 0;
  setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
  if (bind(listener, (struct sockaddr *)&address, sizeof address) || listen(listener, 2048)) return 1;
  timerfd_settime(timer, 0, &period, NULL);
  watch(poller, listener), watch(poller, timer), watch(poller, STDIN_FILENO);
  for (;;) {
    struct epoll_event events[1024];
    for (int left = epoll_wait(poller, events, 1024, -1); left-- > 0;) {
      int fd = events[left].data.fd;
      if (fd == listener) {
        watch(poller, accept(listener, NULL, NULL));
      } else if (read(fd, discarded, sizeof discarded) <= 0) {
        if (fd == STDIN_FILENO) return 0;
        is_open[fd] = 0, close(fd);
      } else if (fd == timer) {
        ticks++;
        for (int client = 0; client <= highest_fd; client++)
          if (is_open[client]) send(client, frame, sizeof frame, MSG_NOSIGNAL | MSG_DONTWAIT);
      } else if (fd == STDIN_FILENO) {
        printf("[{\"tick\": %lu, \"hurt\": 0}]\n", ticks), fflush(stdout);
      } else if (!is_open[fd]) {
        send(fd, upgrade, sizeof upgrade - 1, MSG_NOSIGNAL);
        is_open[fd] = 1, highest_fd = fd > highest_fd ? fd : highest_fd;
      }
    }
  }
}
