//! What a swap asks of the file system.

use std::{
    fs::{self, File, Metadata},
    io,
    path::Path,
};

use crate::content::{
    disk::{at, unless_absent},
    file::inode,
};

#[cfg(unix)]
pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
}

#[cfg(not(unix))]
pub fn make_private(_: &Path) -> io::Result<()> {
    Ok(())
}

/// Set-user-id and its like were granted to the old bytes, so they are not passed on.
#[cfg(unix)]
pub fn inherit_permissions(file: &File, old: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    file.set_permissions(PermissionsExt::from_mode(old.permissions().mode() & 0o777))
}

#[cfg(not(unix))]
pub fn inherit_permissions(_: &File, _: &Metadata) -> io::Result<()> {
    Ok(())
}

/// The size and time are for systems that tell no inode.
pub fn is_same(a: &Metadata, b: &Metadata) -> bool {
    inode(a) == inode(b)
        && (cfg!(unix) || (a.len(), a.modified().ok()) == (b.len(), b.modified().ok()))
}

pub fn link_all(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir(to)?;
    for entry in fs::read_dir(from).map_err(at(from))? {
        let entry = entry?;
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() {
            link_all(&from, &to)?;
        } else {
            unless_absent(fs::hard_link(&from, &to)).map_err(at(&from))?;
        }
    }
    fs::set_permissions(to, from.metadata()?.permissions())
}

#[cfg(target_os = "linux")]
pub fn exchange_at_once(a: &Path, b: &Path) -> io::Result<()> {
    use std::{ffi::CString, os::unix::ffi::OsStrExt};

    let (a, b) = (CString::new(a.as_os_str().as_bytes())?, CString::new(b.as_os_str().as_bytes())?);
    let (here, flags) = (libc::AT_FDCWD, libc::RENAME_EXCHANGE);
    // SAFETY: both are C strings that outlive the call.
    let status = unsafe { libc::renameat2(here, a.as_ptr(), here, b.as_ptr(), flags) };
    if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
pub fn exchange_at_once(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
