//! A stretch of frames, packed. A long recording keeps its reels in a file that nothing else can see.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::lock;
use crate::{Error, Frame, Result, files};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reel {
    pub count: usize,
    /// The frames as gzipped JSON.
    packed: Packed,
}

#[derive(Clone, Debug)]
enum Packed {
    InMemory(Arc<[u8]>),
    OnDisk { file: Arc<Mutex<File>>, start: u64, length: usize },
}

/// Where reels are put away. The system deletes the file once the last of them has gone.
#[derive(Default)]
pub struct Spool {
    file: Option<Arc<Mutex<File>>>,
    /// In all of its reels, and in those that could not be written.
    pub bytes: usize,
    pub bytes_in_memory: usize,
}

impl Spool {
    pub fn wind(&mut self, frames: &[Frame]) -> Reel {
        let bytes = pack(frames);
        self.bytes += bytes.len();
        let packed = self.write(&bytes).unwrap_or_else(|_| {
            self.bytes_in_memory += bytes.len();
            Packed::InMemory(bytes.into())
        });
        Reel { count: frames.len(), packed }
    }

    fn write(&mut self, bytes: &[u8]) -> std::io::Result<Packed> {
        let file = match &self.file {
            Some(file) => file.clone(),
            None => self.file.insert(Arc::new(tempfile::tempfile()?.into())).clone(),
        };
        let mut open = lock(&file);
        let start = open.seek(SeekFrom::End(0))?;
        open.write_all(bytes)?;
        drop(open);
        Ok(Packed::OnDisk { file, start, length: bytes.len() })
    }
}

/// It is done within a tick, so speed counts for more than size.
fn pack(frames: &[Frame]) -> Vec<u8> {
    let json = serde_json::to_vec(frames).expect("a frame is plain data");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(&json).and_then(|()| packer.finish()).expect("it writes to memory")
}

impl Reel {
    pub fn of(frames: &[Frame]) -> Self {
        Self { count: frames.len(), packed: Packed::InMemory(pack(frames).into()) }
    }

    pub fn frames(&self) -> Result<Vec<Frame>> {
        let damaged = |cause: String| Error::refused(format!("the run's frames cannot be read: {cause}"));
        let json =
            files::gunzip("the run", &self.packed.bytes().map_err(|cause| damaged(cause.to_string()))?)?;
        let frames: Vec<Frame> = serde_json::from_slice(&json).map_err(|cause| damaged(cause.to_string()))?;
        if frames.len() == self.count { Ok(frames) } else { Err(damaged("some are missing".into())) }
    }
}

impl Packed {
    fn bytes(&self) -> std::io::Result<Arc<[u8]>> {
        match self {
            Self::InMemory(bytes) => Ok(bytes.clone()),
            Self::OnDisk { file, start, length } => {
                let mut file = lock(file);
                let mut bytes = vec![0; *length];
                file.seek(SeekFrom::Start(*start))?;
                file.read_exact(&mut bytes).map(|()| bytes.into())
            }
        }
    }
}

impl Serialize for Packed {
    /// A reel that the disk has lost is stored empty, so that the run keeps its metrics, and a replay says why it ends.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(self.bytes().unwrap_or_default()))
    }
}

impl<'de> Deserialize<'de> for Packed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let bytes = BASE64_STANDARD.decode(String::deserialize(deserializer)?);
        bytes.map(|bytes| Self::InMemory(bytes.into())).map_err(serde::de::Error::custom)
    }
}
