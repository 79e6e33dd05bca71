//! Objects as `serve` hands them out.

use std::io::Read;

use flate2::read::GzDecoder;
use runeloom::content::Hash;

use super::{noise, object_path};
use crate::{
    server::{Reply, Server},
    support::Folder,
};

fn serving(assets: &[&[u8]]) -> (Folder, Server) {
    let folder = Folder::empty();
    folder.runeloom(["init", "fen"]).succeeds();
    for (n, bytes) in assets.iter().enumerate() {
        folder.write(&format!("fen/assets/{n}.html"), bytes);
    }
    let server = Server::start(&folder, &["serve", "fen"]);
    (folder, server)
}

fn get(server: &Server, bytes: &[u8], headers: &[&str]) -> Reply {
    server.request("GET", &format!("/content/{}", object_path(Hash::of(bytes))), headers, "")
}

#[test]
fn an_object_comes_whole_or_in_part_and_is_never_sent_twice() {
    let (small, large) = (noise(1000), noise(1_000_000));
    let (_folder, server) = serving(&[&small, &large, b""]);
    for bytes in [&small[..], &large] {
        let (size, tag) = (bytes.len(), format!("\"{}\"", Hash::of(bytes)));
        let whole = get(&server, bytes, &["Accept-Encoding: gzip"]);
        assert!(whole.status == 200 && whole.body == bytes);
        assert_eq!((whole.header("etag"), whole.header("accept-ranges")), (&*tag, "bytes"));
        let path = format!("/content/{}", object_path(Hash::of(bytes)));
        let head = server.request("HEAD", &path, &[], "");
        assert_eq!((head.header("content-length"), head.body.len()), (&*size.to_string(), 0));

        for (range, first, last) in [
            ("10-19", 10, 19),
            ("7-", 7, size - 1),
            ("-5", size - 5, size - 1),
            ("0-9999999", 0, size - 1),
        ] {
            let asked = [&*format!("Range: bytes={range}"), &format!("If-Range: {tag}")];
            let part = get(&server, bytes, &asked);
            assert!(part.status == 206 && part.body == bytes[first..=last], "{range}");
            assert_eq!(part.header("content-range"), format!("bytes {first}-{last}/{size}"));
        }
        let past = get(&server, bytes, &[&format!("Range: bytes={size}-")]);
        assert_eq!((past.status, past.header("cache-control")), (416, "no-store"));
        assert_eq!(past.header("content-range"), format!("bytes */{size}"));
        let ignored: [&[_]; 3] =
            [&["Range: x"], &["Range: bytes=0-1,5-6"], &["Range: bytes=0-1", "If-Range: \"x\""]];
        for headers in ignored {
            let reply = get(&server, bytes, headers);
            assert!(reply.status == 200 && reply.body == bytes, "{headers:?}");
        }
        let held = get(&server, bytes, &[&format!("If-None-Match: \"x\", W/{tag}")]);
        assert_eq!((held.status, held.body.len()), (304, 0));
        assert_eq!(get(&server, bytes, &["If-None-Match: \"x\""]).status, 200);
    }
    assert_eq!(get(&server, b"", &[]).status, 200);
    assert_eq!(get(&server, b"", &["Range: bytes=0-"]).status, 416);
}

#[test]
fn text_is_compressed_for_who_asks_and_is_inert_in_every_form() {
    let page = "<script>document.title = 'ran'</script>\n".repeat(100).into_bytes();
    let (_folder, server) = serving(&[&page]);
    let gzipped = get(&server, &page, &["Accept-Encoding: br, GZIP;q=0.5"]);
    assert_eq!(gzipped.header("content-encoding"), "gzip");
    let mut unpacked = Vec::new();
    GzDecoder::new(&gzipped.body[..]).read_to_end(&mut unpacked).unwrap();
    assert!(unpacked == page && gzipped.body.len() < page.len() / 10);
    let plain = get(&server, &page, &["Accept-Encoding: gzip;q=0"]);
    assert_eq!(plain.body, page);
    assert_eq!(gzipped.header("etag"), format!("W/{}", plain.header("etag")));
    let part = get(&server, &page, &["Accept-Encoding: gzip", "Range: bytes=0-7"]);
    assert_eq!(part.text(), "<script>");
    for reply in [gzipped, plain, part] {
        assert_eq!(reply.header("content-type"), "application/octet-stream");
        assert_eq!(reply.header("x-content-type-options"), "nosniff");
        assert_eq!(
            reply.header("content-security-policy"),
            "default-src 'none'; frame-ancestors 'none'; sandbox"
        );
        assert_eq!(reply.header("cache-control"), "public, max-age=31536000, immutable");
        assert_eq!(reply.header("vary"), "accept-encoding");
    }
}
