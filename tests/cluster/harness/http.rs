//! Requests, made with curl.

use serde_json::Value;

use super::process::command;
use crate::support::*;

#[derive(Debug)]
pub struct Answer {
    /// 0 if none came.
    pub status: u16,
    /// Where the answer came from, after any redirects that were followed.
    pub url: String,
    pub location: String,
    pub content_type: String,
    pub body: String,
    pub curl_status: i32,
    pub error: String,
}

/// A URL and curl's options for it.
pub struct Request(Vec<String>);

impl Request {
    pub fn new(url: &str, options: &[&str]) -> Self {
        Self(options.iter().chain([&url]).map(|word| word.to_string()).collect())
    }
}

/// A request from the node, which is outside the mesh. `options` are curl's.
pub fn request(url: &str, options: &[&str]) -> Answer {
    let words = curl(&[Request::new(url, options)]);
    answers(&run(command(&words[0]).args(&words[1..]), ""), 1).remove(0)
}

/// It ends each field of an answer, and no body holds it.
const END: &str = "<end of curl's field>";
const FIELDS: [&str; 6] = ["http_code", "url_effective", "redirect_url", "content_type", "exitcode", "errormsg"];

/// The command that makes these requests.
pub fn curl(requests: &[Request]) -> Vec<String> {
    let format = FIELDS.iter().fold(END.to_owned(), |format, field| format!("{format}%{{{field}}}{END}"));
    let common = ["--silent", "--max-time", "60", "--write-out", &format].map(String::from);
    let each: Vec<_> = requests.iter().map(|request| [&common[..], &request.0].concat()).collect();
    [vec!["curl".into(), "--disable".into()], each.join(&"--next".to_owned())].concat()
}

/// Reads what that command printed.
pub fn answers(out: &Out, count: usize) -> Vec<Answer> {
    let fields: Vec<_> = out.stdout.split(END).collect();
    let answer = |fields: &[&str]| Answer {
        body: fields[0].into(),
        status: fields[1].parse().unwrap(),
        url: fields[2].into(),
        location: fields[3].into(),
        content_type: fields[4].into(),
        curl_status: fields[5].parse().unwrap(),
        error: fields[6].into(),
    };
    let answers: Vec<_> = fields.chunks_exact(1 + FIELDS.len()).map(answer).collect();
    assert_eq!(answers.len(), count, "curl did not run: {}", out.stderr);
    answers
}

impl Answer {
    pub fn with_status(self, status: u16) -> Result<Self, String> {
        if self.status == status {
            return Ok(self);
        }
        Err(format!("{}: {}, not {status}. {} {:.300}", self.url, self.status, self.error, self.body))
    }

    /// An error while the request finds no backend, as until kube-proxy and istiod have passed on a new Service. A test
    /// of a refusal waits for this and not for the refusal itself, which would overlook a request that got in before.
    pub fn arrived(self) -> Result<Self, String> {
        if [0, 503].contains(&self.status) { Err(format!("did not arrive: {self:?}")) } else { Ok(self) }
    }

    /// A sidecar or a waypoint says so. ztunnel reads no request, and closes the connection.
    pub fn is_denied(&self) -> bool {
        (self.status, &*self.body) == (403, "RBAC: access denied") || (self.status == 0 && super::mode::is_ambient())
    }

    pub fn json(self) -> Result<Value, String> {
        let answer = self.with_status(200)?;
        serde_json::from_str(&answer.body).map_err(|error| format!("{}: {error} in {:.300}", answer.url, answer.body))
    }
}

/// Options for an empty gRPC call. Its status is in the headers, which then stand in the body.
pub const GRPC: &[&str] =
    &["--http2-prior-knowledge", "--include", "-XPOST", "-Hcontent-type: application/grpc", "-Hte: trailers"];
