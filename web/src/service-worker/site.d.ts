/** Put in by the build: the hash of each file by its path, and a hash of them all. */
declare const SITE: { version: string; files: Record<string, string> };
