// Stands in for a browser that stays: it answers each command on its debugging pipes, and logs it.
#include <stdio.h>
#include <string.h>
#include <windows.h>

int main(int count, char **arguments) {
  unsigned long long in = 0, out = 0;
  for (int at = 1; at < count; at++) sscanf(arguments[at], "--remote-debugging-io-pipes=%llu,%llu", &in, &out);
  char command[4096];
  const char answer[] = "{\"id\":1,\"result\":{}}";
  DWORD size;
  while (ReadFile((HANDLE)in, command, sizeof command, &size, NULL) && !strstr(command, "Browser.close")) {
    WriteFile((HANDLE)out, answer, sizeof answer, &size, NULL);
    fprintf(stderr, "%s\n", command);
    fflush(stderr);
  }
  return 0;
}
