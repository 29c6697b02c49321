//! `wattsheet serve`: a preview on this machine that follows every change.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::thread;
use std::time::{Duration, Instant};

use wattsheet_core::{Error, Result};
use wattsheet_site::{Files, Format};

use super::Status;
use crate::console;
use crate::publish::disk::Disk;
use crate::publish::preview::Preview;
use crate::publish::site_args::SiteArgs;

const EXAMPLES: &str = "\
Examples:
  wattsheet serve --open          The site in this folder
  wattsheet serve results/*.json  A site from result files alone
  wattsheet serve --demo --port 8080";
const PORTS: std::ops::Range<u16> = 4680..4700;
const PAUSE: Duration = Duration::from_millis(150);

/// Preview a site, and reload it on every change
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The port on 127.0.0.1; 0 takes any free one [default: the first free from 4680]
    #[arg(long)]
    port: Option<u16>,

    /// Open the site in a browser
    #[arg(long)]
    open: bool,

    #[command(flatten)]
    site: SiteArgs,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut disk = self.site.disk()?;
        let (listener, address) = self.listen()?;
        let preview = Preview::start(listener, self.build(&disk));
        console::say(&format!("Serving on {address} (Ctrl-C stops it)"));
        if self.open && open::that_detached(&address).is_err() {
            console::warn("no browser could be started; open the address yourself");
        }
        loop {
            wait_for_change(&disk);
            disk.forget();
            let site = self.build(&disk);
            if site.is_ok() {
                console::say("Rebuilt.");
            }
            preview.show(site);
        }
    }

    fn build(&self, disk: &Disk) -> Result<Files> {
        self.site.build(disk, Format::Html).map(|site| site.files).inspect_err(console::error)
    }

    fn listen(&self) -> Result<(TcpListener, String)> {
        let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listen = || -> io::Result<_> {
            let listener = match self.port {
                Some(port) => bind(port)?,
                None => PORTS.into_iter().find_map(|port| bind(port).ok()).map_or_else(|| bind(0), Ok)?,
            };
            let address = format!("http://{}/", listener.local_addr()?);
            Ok((listener, address))
        };
        listen().map_err(|cause| Error::new(format!("cannot listen: {cause}")).fix("choose another --port"))
    }
}

/// Looks at exactly what the last build read, which works on every disk and ignores editors' own files.
fn wait_for_change(disk: &Disk) {
    loop {
        let start = Instant::now();
        let has_changed = disk.has_changed();
        // The pause also lets a save finish, and grows with the site so that an idle preview stays cheap.
        thread::sleep(PAUSE + if has_changed { Duration::ZERO } else { start.elapsed() * 10 });
        if has_changed {
            return;
        }
    }
}
