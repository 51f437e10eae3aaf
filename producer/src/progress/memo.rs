//! Remembers, for all threads, what depends on a key alone.

use std::hash::Hash;
use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(RwLock<FxHashMap<K, Arc<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Clone + Eq + Hash, V> Memo<K, V> {
    /// No lock is held while a value is made, so two threads may both make it.
    pub fn get_or_make(&self, key: &K, make: impl FnOnce() -> V) -> Arc<V> {
        let known = self
            .0
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(key)
            .cloned();
        known.unwrap_or_else(|| {
            let value = Arc::new(make());
            let mut values = self.0.write().unwrap_or_else(PoisonError::into_inner);
            values.insert(key.clone(), value.clone());
            value
        })
    }
}
