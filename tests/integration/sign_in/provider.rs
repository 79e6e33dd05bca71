//! Just enough of an OpenID Connect provider. It signs with the client secret.

use std::{
    io::{BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
    time::SystemTime,
};

use openidconnect::{
    core::{CoreHmacKey, CoreIdToken, CoreJwsSigningAlgorithm::HmacSha256},
    url::form_urlencoded,
};
use serde_json::{Value, json};

pub const SECRET: &str = "Sesame-opens-the-gate-0123456789";
pub const SUBJECT: &str = "ash@forest.example";
pub const UNKNOWN_CODE: &str = "unknown";

pub struct Provider {
    pub issuer: String,
    is_down: Arc<AtomicBool>,
}

impl Provider {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let issuer = format!("http://{}", listener.local_addr().unwrap());
        let provider = Self { issuer: issuer.clone(), is_down: Arc::default() };
        let is_down = provider.is_down.clone();
        thread::spawn(move || {
            let heard = listener.incoming().flatten().filter(|_| !is_down.load(Relaxed));
            heard.for_each(|stream| answer(&stream, &issuer));
        });
        provider
    }

    /// While it is down, it hangs up on everyone.
    pub fn set_down(&self, is_down: bool) {
        self.is_down.store(is_down, Relaxed);
    }
}

fn answer(mut stream: &TcpStream, issuer: &str) {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(Result::unwrap);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut body).unwrap();
    let (status, answer) = match head[0].split(' ').nth(1).unwrap() {
        "/keys" => (200, json!({ "keys": [] })),
        "/token" => {
            let code = form_urlencoded::parse(&body).find(|(name, _)| name == "code").unwrap().1;
            redeem(&code, issuer)
        }
        _ => (200, metadata(issuer)),
    };
    let head = "Content-Type: application/json\r\nConnection: close";
    write!(stream, "HTTP/1.1 {status} \r\n{head}\r\n\r\n{answer}").unwrap();
}

fn metadata(issuer: &str) -> Value {
    json!({
        "issuer": issuer,
        "authorization_endpoint": format!("{issuer}/auth"),
        "token_endpoint": format!("{issuer}/token"),
        "jwks_uri": format!("{issuer}/keys"),
        "response_types_supported": ["code"],
        "subject_types_supported": ["public"],
        "id_token_signing_alg_values_supported": ["HS256"],
    })
}

fn redeem(code: &str, issuer: &str) -> (u16, Value) {
    if code == UNKNOWN_CODE {
        let quoting = format!("no such code for the secret {SECRET}");
        return (400, json!({ "error": "invalid_grant", "error_description": quoting }));
    }
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    let claims = json!({
        "iss": issuer, "aud": "loom", "sub": SUBJECT, "email": SUBJECT, "nonce": code,
        "iat": now, "exp": now + 600,
    });
    let claims = serde_json::from_value(claims).unwrap();
    let token =
        CoreIdToken::new(claims, &CoreHmacKey::new(SECRET), HmacSha256, None, None).unwrap();
    (200, json!({ "access_token": "unused", "token_type": "Bearer", "id_token": token }))
}
