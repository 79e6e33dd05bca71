//! What is asked of the operating system.

use std::time::Duration;

/// The machine's own name. Nothing is looked up on the network.
#[cfg(unix)]
pub fn name() -> Option<String> {
    let mut bytes = [0u8; 256];
    // SAFETY: the call writes at most the length that it is given.
    let status = unsafe { libc::gethostname(bytes.as_mut_ptr().cast(), bytes.len()) };
    let name = std::ffi::CStr::from_bytes_until_nul(&bytes).ok().filter(|_| status == 0)?;
    Some(name.to_str().ok()?.into())
}

#[cfg(not(unix))]
pub fn name() -> Option<String> {
    std::env::var("COMPUTERNAME").ok()
}

/// Asks to be let open `wanted` files, and gives how many of those the process may.
#[cfg(unix)]
pub fn open_files(wanted: usize) -> usize {
    /// What macOS grants when it calls its limit infinite.
    const MODEST: libc::rlim_t = 10_240;
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointer is to a live `rlimit`.
    if unsafe { libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) } != 0 {
        return wanted;
    }
    for files in [wanted as libc::rlim_t, MODEST] {
        let raised = libc::rlimit { rlim_cur: files.min(limit.rlim_max), ..limit };
        // SAFETY: as above.
        if raised.rlim_cur > limit.rlim_cur
            && unsafe { libc::setrlimit(libc::RLIMIT_NOFILE, &raised) } == 0
        {
            limit = raised;
        }
    }
    limit.rlim_cur.min(wanted as libc::rlim_t) as usize
}

#[cfg(not(unix))]
pub fn open_files(wanted: usize) -> usize {
    wanted
}

/// What to do, for a process that needs to open `wanted` files and may not.
pub fn more_files(wanted: usize) -> String {
    format!(
        "raise the limit with `ulimit -n {wanted}`, which may need root, or with \
         `LimitNOFILE={wanted}` in a systemd unit"
    )
}

/// How long this process has run on any core.
#[cfg(unix)]
pub fn cpu_time() -> Option<Duration> {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a live `timespec`.
    let status = unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    (status == 0).then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

#[cfg(not(unix))]
pub fn cpu_time() -> Option<Duration> {
    None
}

/// Lowers this thread's priority. Only on Linux does a thread have one of its own.
pub fn give_way() {
    #[cfg(target_os = "linux")]
    // SAFETY: it takes a number, and touches no memory.
    unsafe {
        libc::nice(10);
    }
}
