//! The preview server. It answers from the last build in memory, so it can serve nothing outside the site.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, SystemTime};

use percent_encoding::percent_decode_str;
use wattsheet_core::Result;
use wattsheet_render::escape;
use wattsheet_site::Files;

const SCRIPT_PATH: &str = "/.wattsheet/reload.js";
const EVENTS_PATH: &str = "/.wattsheet/events";
const SCRIPT: &str = include_str!("../../../site-templates/preview/reload.js");
const MESSAGE_PAGE: &str = include_str!("../../../site-templates/preview/message.html");
const LARGEST_REQUEST: u64 = 64 << 10;
const PATIENCE: Duration = Duration::from_secs(15);

/// One build's outcome.
struct Build {
    /// Differs between builds, and between runs of the server.
    version: u128,
    site: Result<Files>,
}

impl Build {
    fn new(site: Result<Files>) -> Arc<Build> {
        Arc::new(Build { version: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos(), site })
    }
}

pub struct Preview {
    latest: Mutex<Arc<Build>>,
    rebuilt: Condvar,
}

impl Preview {
    /// Starts answering on `listener`.
    pub fn start(listener: TcpListener, site: Result<Files>) -> Arc<Preview> {
        let preview = Arc::new(Preview { latest: Mutex::new(Build::new(site)), rebuilt: Condvar::new() });
        let shared = Arc::clone(&preview);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let preview = Arc::clone(&shared);
                // A browser that hangs up is no news.
                _ = thread::Builder::new().spawn(move || preview.answer(stream));
            }
        });
        preview
    }

    /// Serves a new build, or its error, and reloads the open pages.
    pub fn show(&self, site: Result<Files>) {
        *self.latest.lock().unwrap_or_else(PoisonError::into_inner) = Build::new(site);
        self.rebuilt.notify_all();
    }

    fn answer(&self, mut stream: TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let Some(request) = Request::read(&stream)? else {
            return Response::text("400 Bad Request", "This is not an HTTP request.").send(&mut stream, true);
        };
        let build = Arc::clone(&self.latest.lock().unwrap_or_else(PoisonError::into_inner));
        let response = match request.path.as_str() {
            // Another site could point a name of its own at this machine, and so read unpublished results.
            _ if !request.is_for_loopback => {
                Response::text("403 Forbidden", "Open the preview as localhost.")
            }
            _ if !matches!(request.method.as_str(), "GET" | "HEAD") => {
                Response::text("405 Method Not Allowed", "Use GET.")
            }
            EVENTS_PATH => return self.send_versions(&mut stream),
            SCRIPT_PATH => Response::new("200 OK", SCRIPT_PATH, SCRIPT.into()),
            path => build.respond(path),
        };
        response.send(&mut stream, request.method != "HEAD")
    }

    /// Server-sent events, until the page goes away. Repeating the version is what finds that out.
    fn send_versions(&self, stream: &mut TcpStream) -> io::Result<()> {
        stream.write_all(
            b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nCache-Control: no-store\r\n\r\n",
        )?;
        let mut sent = 0;
        loop {
            let latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
            let waited = self.rebuilt.wait_timeout_while(latest, PATIENCE, |build| build.version == sent);
            sent = waited.unwrap_or_else(PoisonError::into_inner).0.version;
            stream.write_all(format!("retry: 1000\ndata: {sent}\n\n").as_bytes())?;
        }
    }
}

impl Build {
    fn respond(&self, url_path: &str) -> Response {
        let site = match &self.site {
            Ok(site) => site,
            Err(error) => {
                return self.message("500 Internal Server Error", "The build failed", &error.to_string());
            }
        };
        let decoded = percent_decode_str(url_path).decode_utf8_lossy();
        let index = if decoded.ends_with('/') { "index.html" } else { "" };
        let path = format!("{}{index}", decoded.strip_prefix('/').unwrap_or(&decoded));
        match site.get(&path) {
            Some(page) if path.ends_with(".html") => self.page("200 OK", &String::from_utf8_lossy(page)),
            Some(content) => Response::new("200 OK", &path, content.into()),
            None if site.get(&format!("{path}/index.html")).is_some() => {
                let mut response = Response::text("302 Found", "");
                response.headers += &format!("Location: {url_path}/\r\n");
                response
            }
            None => self.message("404 Not Found", "No such page", &format!("The site has no {path}")),
        }
    }

    fn message(&self, status: &'static str, title: &str, text: &str) -> Response {
        self.page(
            status,
            &MESSAGE_PAGE.replace("$title", title).replace("$text", &escape::html(text).to_string()),
        )
    }

    fn page(&self, status: &'static str, html: &str) -> Response {
        let (before, after) = html.split_at(html.rfind("</body>").unwrap_or(html.len()));
        let script = format!(r#"<script src="{SCRIPT_PATH}" data-version="{}"></script>"#, self.version);
        Response::new(status, "page.html", [before, &script, after].concat().into())
    }
}

struct Request {
    method: String,
    path: String,
    is_for_loopback: bool,
}

impl Request {
    fn read(stream: &TcpStream) -> io::Result<Option<Request>> {
        let (mut reader, mut head) = (BufReader::new(stream.take(LARGEST_REQUEST)), Vec::new());
        while reader.read_until(b'\n', &mut head)? > "\r\n".len() {}
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut parsed = httparse::Request::new(&mut headers);
        let (Ok(httparse::Status::Complete(_)), Some(method), Some(target)) =
            (parsed.parse(&head), parsed.method, parsed.path)
        else {
            return Ok(None);
        };
        let mut hosts = parsed.headers.iter().filter(|header| header.name.eq_ignore_ascii_case("host"));
        Ok(Some(Request {
            method: method.into(),
            path: target.split('?').next().unwrap_or_default().into(),
            is_for_loopback: hosts.all(|host| is_loopback(&String::from_utf8_lossy(host.value))),
        }))
    }
}

fn is_loopback(host: &str) -> bool {
    let name = host.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(':').unwrap_or(host);
    matches!(name, "localhost" | "127.0.0.1" | "[::1]") || name.ends_with(".localhost")
}

struct Response {
    status: &'static str,
    headers: String,
    body: Vec<u8>,
}

impl Response {
    fn new(status: &'static str, name: &str, body: Vec<u8>) -> Response {
        let kind = mime_guess::from_path(name).first_or_octet_stream();
        let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
        Response { status, headers: format!("Content-Type: {kind}{charset}\r\n"), body }
    }

    fn text(status: &'static str, text: &str) -> Response {
        Response::new(status, "message.txt", text.into())
    }

    fn send(&self, stream: &mut TcpStream, with_body: bool) -> io::Result<()> {
        let Response { status, headers, body } = self;
        let always = "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nConnection: close";
        let head =
            format!("HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\n{always}\r\n\r\n", body.len());
        stream.write_all(head.as_bytes())?;
        stream.write_all(if with_body { body } else { &[] })
    }
}
