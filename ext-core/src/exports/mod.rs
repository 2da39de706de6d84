//! Parts of the core on their own, so that tests can reach them from JavaScript.

mod page_model;
