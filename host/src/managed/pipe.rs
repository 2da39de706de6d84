//! The DevTools protocol over `--remote-debugging-pipe`: JSON messages that end in a zero byte.

use std::io::{self, BufRead, BufReader, Read, Write};

use anyhow::{anyhow, bail};
use serde_json::{Value, json};
use tokio::process::{Child, Command};

pub struct DevTools {
    commands: Box<dyn Write + Send>,
    answers: BufReader<Box<dyn Read + Send>>,
}

impl DevTools {
    /// Chromium reads descriptor 3 and writes descriptor 4.
    #[cfg(unix)]
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use command_fds::{CommandFdExt, FdMapping};
        let ((browser_reads, commands), (answers, browser_writes)) = (io::pipe()?, io::pipe()?);
        let descriptors = vec![
            FdMapping { parent_fd: browser_reads.into(), child_fd: 3 },
            FdMapping { parent_fd: browser_writes.into(), child_fd: 4 },
        ];
        let child = command.fd_mappings(descriptors).map_err(io::Error::other)?.spawn()?;
        Ok((child, Self { commands: Box::new(commands), answers: BufReader::new(Box::new(answers)) }))
    }

    /// Chromium takes the numbers of two inherited handles.
    #[cfg(windows)]
    pub fn spawn(mut command: Command) -> io::Result<(Child, Self)> {
        use std::os::windows::io::AsRawHandle;

        use interprocess::os::windows::unnamed_pipe::CreationOptions;
        let pipe = || CreationOptions::new().inheritable(true).build();
        let ((commands, browser_reads), (browser_writes, answers)) = (pipe()?, pipe()?);
        let (reads, writes) = (browser_reads.as_raw_handle().addr(), browser_writes.as_raw_handle().addr());
        let child = command.arg(format!("--remote-debugging-io-pipes={reads},{writes}")).spawn()?;
        Ok((child, Self { commands: Box::new(commands), answers: BufReader::new(Box::new(answers)) }))
    }

    pub fn send(&mut self, method: &str, params: Value) -> io::Result<()> {
        self.commands
            .write_all(format!("{}\0", json!({ "id": 1, "method": method, "params": params })).as_bytes())
    }

    /// Blocks until the answer comes. No domain is enabled, so no event comes before it.
    pub fn call(&mut self, method: &str, params: Value) -> anyhow::Result<Value> {
        let mut bytes = Vec::new();
        let _ = self.send(method, params).and_then(|()| self.answers.read_until(0, &mut bytes));
        let answer = bytes.strip_suffix(&[0]).ok_or_else(|| anyhow!("it exited at once"))?;
        let answer: Value = serde_json::from_slice(answer)?;
        if let Some(refusal) = answer.pointer("/error/message") {
            bail!("it refused {method} with {refusal}");
        }
        Ok(answer["result"].clone())
    }
}
