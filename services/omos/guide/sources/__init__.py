"""Where pages come from: the CMS, its exports, documents and the sample."""
