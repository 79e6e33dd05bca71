//! Web servers for the folder `store` of a test: nginx, and one that misbehaves on demand.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::{SocketAddr, TcpListener, TcpStream},
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::Path,
    process::{Child, Command},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    },
    thread,
};

use crate::{
    server::eventually,
    support::{Folder, repository, shell},
};

/// A process that ends with its test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

/// Serves with the manual's example, and logs `STATUS PATH GZIP-RATIO` to `nginx/access.log`.
pub struct Nginx {
    pub address: SocketAddr,
    _process: Running,
}

impl Nginx {
    /// With `tls`, its certificate is `nginx/cert.pem`.
    pub fn start(folder: &Folder, tls: bool) -> Self {
        let manual = fs::read_to_string(repository().join("docs/content.md")).unwrap();
        let example = manual.split("```nginx\n").nth(1).unwrap().split("```").next().unwrap();
        let example =
            example.replace("/srv/store", &format!("\"{}/store\"", folder.path().display()));
        Self::start_with(folder, tls, &example)
    }

    /// `example` is a `server` block with `listen 80;`.
    pub fn start_with(folder: &Folder, tls: bool, example: &str) -> Self {
        let temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
        let mut http = temporary.map(|name| format!("{name}_temp_path {name};")).concat();
        http += "log_format short '$status $uri $gzip_ratio'; access_log access.log short;";
        shell(folder.path(), "mkdir -p nginx store");
        if tls {
            http += "ssl_certificate cert.pem; ssl_certificate_key key.pem;";
            let make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes \
                -keyout key.pem -out cert.pem -subj /CN=test -addext subjectAltName=IP:127.0.0.1 \
                -addext basicConstraints=critical,CA:FALSE";
            shell(&folder.path().join("nginx"), make);
        }
        shell(folder.path(), "chmod a+rX . store; chmod -R a+rwX nginx");
        // nginx can't be told to find a free port, and another test may take this one first.
        for _ in 0..10 {
            let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
            let ssl = if tls { " ssl" } else { "" };
            assert!(example.contains("listen 80;"));
            let server = example.replace("listen 80;", &format!("listen {address}{ssl};"));
            let main = "daemon off; master_process off; pid pid; events {}";
            folder.write("nginx/nginx.conf", format!("{main} http {{ {http}\n{server} }}"));
            let debian = Path::new("/usr/sbin/nginx");
            let mut command = Command::new(if debian.exists() { debian } else { "nginx".as_ref() });
            let prefix = folder.path().join("nginx");
            command.arg("-p").arg(&prefix).args(["-c", "nginx.conf", "-e", "error.log"]);
            if folder.path().metadata().unwrap().uid() == 0 {
                command.uid(65534).gid(65534);
            }
            let mut process = Running(command.spawn().expect("nginx; `tests/prepare` installs it"));
            // It writes its id once it listens.
            let listens = || prefix.join("pid").exists();
            eventually("nginx starts", || listens() || process.0.try_wait().unwrap().is_some());
            if listens() {
                return Self { address, _process: process };
            }
        }
        panic!("nginx did not start:\n{}", folder.read("nginx/error.log"));
    }
}

/// One request to a [`Mock`].
pub struct Asked {
    pub path: String,
    /// Where its `Range` starts.
    pub from: Option<usize>,
    /// What a sound server would send.
    pub body: Option<Vec<u8>>,
    pub stream: TcpStream,
}

impl Asked {
    pub fn answer(&mut self) {
        self.answer_up_to(usize::MAX);
    }

    /// Promises the whole body, and sends only so many bytes of it.
    pub fn answer_up_to(&mut self, most: usize) {
        let (status, body) = match (&self.body, self.from) {
            (None, _) => (404, &[][..]),
            (Some(body), None) => (200, &body[..]),
            (Some(body), Some(from)) => (206, &body[from..]),
        };
        let length = body.len();
        let head = format!("HTTP/1.1 {status} -\r\nConnection: close\r\nContent-Length: {length}");
        let sent = [head.as_bytes(), b"\r\n\r\n", &body[..most.min(length)]].concat();
        // The client may hang up on what it doesn't like.
        let _ = self.stream.write_all(&sent);
    }
}

pub struct Mock {
    pub url: String,
    address: SocketAddr,
    is_over: Arc<AtomicBool>,
}

impl Mock {
    pub fn sound(folder: &Folder) -> Self {
        Self::start(folder, |mut asked| asked.answer())
    }

    pub fn start(folder: &Folder, answer: impl Fn(Asked) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, is_over) = (listener.local_addr().unwrap(), Arc::new(AtomicBool::new(false)));
        let (store, answer, over) =
            (folder.path().join("store"), Arc::new(answer), is_over.clone());
        thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| !over.load(SeqCst)) {
                let (store, answer) = (store.clone(), answer.clone());
                thread::spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                    let Some(path) = head.first().and_then(|it| it.split(' ').nth(1)) else {
                        return;
                    };
                    let from = head.iter().find_map(|line| {
                        line.strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok()
                    });
                    let body = fs::read(store.join(&path[1..])).ok();
                    answer(Asked { path: path[1..].to_owned(), from, body, stream });
                });
            }
        });
        Self { url: format!("http://{address}"), address, is_over }
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.is_over.store(true, SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}
