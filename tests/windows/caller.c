// Captures COMMAND's output as a Windows program does, and ends it when stdin closes. It says whether the pipe
// closed with it, or another process still holds it.
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

int wmain(void) {
  SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
  HANDLE ours, theirs;
  CreatePipe(&ours, &theirs, &inherited, 0);
  SetHandleInformation(ours, HANDLE_FLAG_INHERIT, 0);
  STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = theirs, .hStdError = theirs};
  PROCESS_INFORMATION child;
  if (!CreateProcessW(NULL, _wgetenv(L"COMMAND"), NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) return 1;
  CloseHandle(theirs);
  getchar();
  TerminateProcess(child.hProcess, 0);
  WaitForSingleObject(child.hProcess, INFINITE);
  puts(PeekNamedPipe(ours, NULL, 0, NULL, NULL, NULL) ? "still held" : "closed at once");
  return 0;
}
