//! The table of what a changed line can show. `phrases` describes how a phrase is written.

use super::Item::{self, *};
use super::Weight::{self, *};
use Fires::*;
use Scope::*;

pub struct Signal {
    pub item: Item,
    pub weight: Weight,
    pub fires: Fires,
    pub scope: Scope,
    pub reason: &'static str,
    /// Separated by commas.
    pub phrases: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fires {
    /// On an added line.
    Added,
    /// On the old side of an altered or removed line.
    Removed,
    /// On any added, altered or removed line.
    Touched,
    /// As `Touched`, and on any line of a function that has the phrase in its name.
    Subject,
    /// Only on an altered or removed line of a function that stays and has the phrase in its name.
    Inside,
    /// When an edit brings the phrase in or takes it out, but not when it alters the rest of the line.
    Counted,
    /// When an edit takes the phrase out.
    Dropped,
    /// Only in a condition that leads to an error.
    Refusal,
    /// Only with support: another phrase of the row on the line, or one of these topics in the path or function name.
    Hint(&'static str),
    /// Only with one of these topics in the path or function name.
    Within(&'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Outside strings.
    Code,
    /// Also in strings that are keys rather than sentences.
    Keys,
    /// In any string too.
    Anywhere,
    /// Anywhere in capitals; in lower case only where a string or statement starts.
    Statement,
    /// Anywhere, in capitals only.
    Capitals,
}

const fn row(
    item: Item,
    weight: Weight,
    fires: Fires,
    scope: Scope,
    reason: &'static str,
    phrases: &'static str,
) -> Signal {
    Signal { item, weight, fires, scope, reason, phrases }
}

/// The first row that matches a line gives the reason for its item.
#[rustfmt::skip]
pub const SIGNALS: &[Signal] = &[
    row(Data, Grave, Touched, Statement, "drops stored data",
        "drop table, drop column, drop database, drop schema, truncate table, drop collection, drop constraint"),
    row(Data, Grave, Touched, Statement, "deletes stored rows", "delete from"),
    row(Data, Plain, Touched, Statement, "rewrites stored rows",
        "update … set … =, replace into, merge into … using, on duplicate key, do update set, on delete cascade"),
    row(Data, Plain, Touched, Capitals, "rewrites stored rows", "^set … ="),
    row(Data, Plain, Touched, Statement, "changes a stored schema",
        "alter table, alter column, alter type, rename column, rename table, create table, create unique index, \
         drop index, pragma user version"),
    row(Data, Grave, Counted, Code, "deletes stored records",
        ". delete ( ), delete many (, . delete one (, . delete all, . destroy all, . delete by id (, and delete (, \
         bulk delete (, query … . delete (, where … delete (, where … . del (, session . delete (, db . delete (, \
         db . … . delete (, prisma . … . delete (, repository . delete, repo . delete, . destroy !, \
         . destroy ( { where, . remove range (, execute delete, diesel : : delete, delete object (, delete objects (, \
         delete object command, delete bucket, delete item (, delete doc (, . flushall (, . flushdb (, . flush all (, \
         . flush db (, redis . del, redis . delete (, storage . clear (, . drop all (, . drop database (, \
         . drop collection (, . drop table, delete database ("),
    row(Data, Plain, Counted, Code, "rewrites stored records",
        "update many (, . update all, bulk update (, objects … . update (, . replace one (, . update column, \
         . update columns, . bulk write (, execute update async (, . update one (, and update (, db . update (, \
         prisma . … . update (, prisma . … . upsert ("),
    row(Data, Plain, Removed, Code, "changes a stored format",
        "json . dump (, pickle . dump, struct . pack, yaml . dump (, yaml . safe dump (, \
         write file … json . stringify, storage . set item (, . writerow (, dict writer (, bincode : : serialize, \
         to writer (, to writer pretty ("),
    row(Data, Plain, Dropped, Code, "changes a validation",
        "validate (, validate # … (, . validate !, . full clean (, . is valid (, . safe parse (, schema . parse (, \
         ^validates"),
    row(Data, Plain, Subject, Code, "migrates stored data", "migrate, run migration*, apply migration*, backfill"),
    row(Data, Plain, Touched, Code, "changes a stored schema",
        "= models . … field (, = peewee . … field (, = fields . … field (, models . foreign key (, = db . column (, = column (, mapped column (, @ column, \
         @ entity, op . drop, op . alter column, op . add column, schema : : table, schema : : drop, \
         schema . alter table, create object store (, delete object store (, schema version =, format version =, \
         db version =, database version =, storage version =, auto migrate ("),
    row(Data, Plain, Touched, Code, "deletes files",
        "rmtree (, os . remove (, os . remove all (, unlink (, unlink sync (, rm sync (, fs . rm (, promises . rm (, \
         rmdir (, rmdir sync (, rimraf (, remove dir all (, remove file (, remove dir (, utils . rm, file . delete (, \
         files . delete, directory . delete (, delete recursively (, remove item ( at, ftruncate (, os . truncate (, \
         fs . remove (, disk . remove (, storage . delete (, fs . remove sync (, empty dir sync (, empty dir (, \
         ^rm (, fsp . rm (, rimraf . sync (, rimraf sync (, deno . remove (, trash : : delete, send2trash (, \
         os . removedirs ("),
    row(Data, Plain, Touched, Code, "moves files",
        "os . rename (, fs . rename (, fs : : rename (, rename sync (, shutil . move (, fs . move (, move sync ("),
    row(Data, Plain, Touched, Keys, "discards work in a repository",
        "reset … - - hard, restore … - - worktree, restore … - - source, push … - - force, push … - - delete, \
         checkout … - - force, clean … - fd, clean … - fdx, ^stash … ^drop, ^worktree … ^remove … - - force"),
    row(Data, Context, Inside, Code, "changes what is deleted",
        "purge, prune, wipe, uninstall, delete file, delete files, remove file, remove files, delete all, delete old, \
         remove old, delete expired, remove expired, clean old, cleanup old, confirm* … delete, confirm* … remove, \
         confirm* … reset, confirm* … overwrite, should delete, can delete"),
    row(Data, Context, Inside, Code, "changes a stored format",
        "^serialize, ^deserialize, marshal json, unmarshal json, ^persist, save config, write config, save settings, \
         save state, write state, to disk, save to file"),
    row(Data, Plain, Counted, Statement, "deletes files",
        "rm - rf, rm - fr, rm - r, git reset - - hard, git push - - force"),
    row(Data, Plain, Counted, Code, "changes how writes are kept whole",
        "fsync (, fsync sync (, fdatasync (, . sync all (, os . replace (, transaction . atomic, begin transaction, \
         . rollback (, . begin tx (, with … . conn :, with conn :, . transaction (, . atomic (, write file atomic, \
         atomic write"),
    row(Data, Plain, Touched, Anywhere, "changes how writes are kept whole",
        "journal mode, pragma synchronous, pragma foreign keys, isolation level =, on delete"),
    row(Data, Plain, Counted, Code, "moves money",
        "charges . create (, charge . create (, refunds . create (, refund . create (, payment intents . create (, \
         payment intent . create (, transfers . create (, payouts . create ("),

    row(Security, Grave, Touched, Keys, "changes certificate checks",
        "insecure skip verify, reject unauthorized, verify = false, verify ssl, ssl verify, cert none, \
         check hostname, verify none, verify peer, verifypeer, verifyhost, accept invalid certs, \
         accept invalid hostnames, unverified context, hostname verifier, trust manager, trust all, \
         certificate validation callback, custom validation callback, sslmode, verify mode, cert reqs"),
    row(Security, Grave, Added, Code, "runs text as code",
        "^eval (, ^exec ( compile, ^exec ( … globals, new function (, run in new context (, run in this context (, instance eval (, \
         class eval (, create function ( $"),
    row(Security, Grave, Counted, Code, "deserialises unsafely",
        "pickle . load, pickle . loads, marshal . load, marshal . loads, yaml . unsafe load, \
         ^unserialize (, object input stream (, binary formatter, \
         enable default typing, yaml . load (, safe loader, full loader, unsafe loader, weights only"),
    row(Security, Grave, Counted, Code, "runs a command through a shell",
        "shell = true, shell : true, ^shell exec (, ^passthru (, use shell execute = true"),
    row(Security, Grave, Counted, Keys, "writes markup without escaping",
        "dangerously set inner html, mark safe (, . html safe, bypass security trust, autoescape = false, \
         template . html (, html . raw ("),
    row(Security, Grave, Counted, Anywhere, "writes markup without escaping", "v html =, { @ html, | safe }"),
    row(Security, Grave, Added, Anywhere, "holds a private key",
        "begin private key, begin rsa private key, begin ec private key, begin openssh private key"),
    row(Security, Plain, Subject, Keys, "changes an access check",
        "has permission*, has perm, check permission*, require permission*, requires permission*, \
         permission required, permission classes, permission denied (, has role, has any role, require role, \
         requires role*, roles allowed, check role, is admin, require admin, admin required, admin only, \
         is superuser, is staff, login required, require login, require auth, requires auth, require user, \
         check auth, auth required, ensure logged in, authenticat*, unauthenticat*, authoriz*, authoris*, \
         unauthoriz*, auth guard, auth middleware, use guards, allow anonymous, allow any, permit all, has authority, \
         can access, has access, check access, access denied, access control, is owner, status forbidden, \
         status . forbidden, status code : : forbidden, response forbidden, forbidden error, forbidden exception, \
         status ( 401, status ( 403, abort ( 401, abort ( 403, forbidden … error (, code = 401, code = 403, allowed to ?, \
         row level security"),
    row(Security, Plain, Touched, Statement, "changes database rights",
        "grant all, grant select, grant insert, grant update, grant usage, revoke … on … from, create policy, \
         drop policy, alter policy, create role, alter role, security definer"),
    row(Security, Plain, Subject, Keys, "handles credentials",
        "credential*, api key, apikey, secret key, client secret, access key, private key, signing key, access token, \
         refresh token, auth token, api token, id token, session token, reset token, bearer, jwt, jwk, jwks, oauth, \
         oauth2, oidc, saml, totp, passphrase, password hash, hash password, hashed password, check password, \
         verify password, validate password, compare password, set password, reset password, change password, \
         password = =, password ! =, password . length, len ( password, min password, password min, verify token, \
         validate token, revoke token, session secret, webhook secret, secrets ., keychain, keyring, key store, \
         keystore"),
    row(Security, Plain, Subject, Code, "changes cryptography",
        "bcrypt, scrypt, argon2, pbkdf2, hmac, encrypt, decrypt, cipher, cipheriv, ciphers, compare digest, \
         timing safe, constant time, secure compare, hash equals, verify signature, check signature, secure random, \
         x509, certs, tls cert, tls key, client cert, public key, ssl context, tls config, tls . config, tls version, version tls12, version tls10, \
         version tls11"),
    row(Security, Plain, Subject, Keys, "changes a guard",
        "csrf, xsrf, cors, forgery, content security policy, allow origin, allowed origins, allow origins, \
         allowed hosts, trusted hosts, trusted proxies, trust proxy, http only, httponly, same site, samesite, \
         cookie secure, strict transport, x frame options, sanitiz*, sanitis*, escape html, html escape, \
         html . escape, escape (, escape # … (, pre escape, addslashes, addcslashes, htmlentities, htmlspecialchars, \
         escapeshellarg, shlex . quote, dom purify, xss, ssrf, path traversal, safe join, secure join, \
         is relative to (, commonpath (, realpath … startswith, realpath … starts with, eval symlinks (, safe path, safe url, safe redirect, \
         safe scheme, valid host, is safe, insecure, is allowed, allow remote, allow redirects, is local url, \
         is private ip, is loopback, is trusted, untrusted, permitted classes, rate limit (, \
         rate limiter, rate control, sandbox*, seccomp, external entities, resolve entities, \
         external general entities, disallow doctype, _ _ proto _ _, node integration, context isolation, privileged, \
         allow privilege escalation, redact, redactor, mask secret*, mask token, mask password, no symlinks, \
         contains symlink, component : : parent dir, is path inside, is subpath, is within root, is inside root, \
         filepath . is local, shell quote, shell escape, max body size, max request size, max upload size, \
         max header size, max payload, body limit, max content length, header re, header value re, header regex, \
         allowed extensions, allowed schemes, allowed protocols, allowed commands, allowed paths, blocked hosts, \
         blocked commands"),
    row(Security, Plain, Counted, Anywhere, "changes a limit on input",
        "limit exceeded, size exceeded, depth exceeded, error ( … too large, error ( … too many, error ( … too deep, \
         entity too large, payload too large, err too many, err too large"),
    row(Security, Plain, Touched, Code, "changes a limit on input",
        "max depth, depth limit, recursion limit, max form, max parts, max memory size, max message size, \
         max frame size, max fragments, max buffered, max pending, max file size, max redirects, max buffer size, allow prototypes"),
    row(Security, Plain, Refusal, Code, "changes a limit on input", "> … max, > … maximum, > … limit"),
    row(Security, Plain, Refusal, Anywhere, "changes a guard",
        "\\ r, \\ 0, \\ x00, \\ u0000, crlf, control char*, is symlink, is symbolic link, islink, realpath, \
         st uid, st mode"),
    row(Security, Context, Inside, Code, "changes a guard", "escape, quote arg, quote path"),
    row(Security, Plain, Counted, Anywhere, "changes a guard",
        "includes ( . . ), contains ( . . ), starts with ( . . ), startswith ( . . ), has prefix ( … . . ), \
         if . . in, or . . in, dot dot, error ( … disallowed, error ( … unsafe, error ( … traversal, error ( … escapes, \
         error ( … path … outside, error ( … refusing to"),
    row(Security, Plain, Counted, Code, "changes file or process rights",
        "chmod, fchmod, chown, fchown, lchown, umask, setuid, setgid, seteuid, chroot, set permissions (, o nofollow, \
         st ino, . ino ( ), follow symlinks =, cloexec, initgroups, setgroups, getpwuid, getuid, geteuid, rootless, \
         0o600, 0o700, 0o777"),
    row(Security, Context, Hint(ACCESS), Keys, "changes sign-in or access logic",
        "password, passwd, secret, token, tokens, session, cookie, role, roles, permission, permissions, admin, \
         expir*, ttl, login, logout, signature, nonce, salt, scope, scopes, auth, allowlist, whitelist, denylist, \
         lockout, certificate, acl, md5, sha1"),
    row(Security, Context, Within(SESSIONS), Code, "changes how long access lasts",
        "expir*, ttl, max age, lifetime, revoke, revoked, regenerate"),
    row(Security, Context, Within(ACCESS), Code, "changes what is refused",
        "^raise, ^throw, ^deny, ^reject, return true, return false"),

    row(Concurrency, Plain, Counted, Code, "changes locking",
        "mutex, rw lock, rwlock, rlock, runlock, . lock (, . unlock (, . try lock (, ^lock (, with … lock :, \
         lock . acquire, lock . release, lock . read (, lock . write (, acquire lock, release lock, reentrant lock, \
         read write lock, ns lock, semaphore, condvar, ^synchronized, . synchronize, flock (, lockf (, file lock (, \
         advisory lock, advisory xact lock, monitor . enter, sync . once, sync . cond, sync . map, . notify all (, \
         . notify one (, critical section, spin lock, lock guard, unique lock"),
    row(Concurrency, Plain, Counted, Code, "changes threads or tasks",
        "thread : : spawn, thread : : scope, thread : : builder, tokio : : spawn, task : : spawn, spawn blocking, \
         join set, par iter, rayon : :, threading ., multiprocessing ., thread pool, process pool, \
         concurrent . futures, asyncio . gather, asyncio . create task, loop . create task, ensure future, \
         task group, run in executor, to thread (, new thread, thread . new, ^thread (, std : : thread, \
         std : : async, pthread, executor service, executors . new, supply async, run async (, parallel stream, \
         parallel . for, task . run (, task . when all, new worker (, worker threads, ^go # … (, wait group, \
         errgroup, dispatch queue, task . detached, global scope . launch, dispatchers ., launch {, promise . all (, \
         promise . all settled (, promise . race (, run in thread (, run worker (, . workers (, \
         p limit (, executor . submit (, pool . submit (, os . fork (, at fork (, thread local, unsafe impl … send, unsafe impl … sync"),
    row(Concurrency, Plain, Counted, Code, "changes channels or atomics",
        "^chan, mpsc, oneshot, crossbeam, ^select !, : select !, ^select {, blocking queue, concurrent hash map, \
         concurrent dictionary, atomic bool, atomic boolean, atomic usize, atomic u32, atomic u64, atomic i32, \
         atomic i64, atomic ptr, atomic integer, atomic long, atomic reference, atomic . add, atomic . load, \
         atomic . store, std : : atomic, atomics ., interlocked ., ^volatile, shared array buffer, count down latch"),
    row(Concurrency, Plain, Touched, Code, "changes an atomic operation",
        "compare exchange, compare and swap, compare and set, fetch add, fetch sub, ordering : : relaxed, \
         ordering : : acquire, ordering : : release, ordering : : acq rel, seq cst, memory order, select for update"),
    row(Concurrency, Plain, Subject, Code, "changes what runs at the same time",
        "concurrency, concurrent, concurrently, parallelism, thread safe, threadsafe, after fork, acquire lock, \
         release lock, try lock"),
    row(Concurrency, Plain, Touched, Capitals, "changes locking", "for update, lock table, skip locked"),
    row(Concurrency, Context, Within(PARALLELISM), Code, "changes what runs at the same time",
        "^while, ^finally, lock ., locks, locked, acquire, release (, thread, threads, concurrency, pending, in flight, . wait (, \
         max workers, < -"),
];

/// Hints with everyday meanings. Two of them do not support each other.
pub const VAGUE: &str = "token tokens session role roles scope scopes signature ttl expir*";

const ACCESS: &str = "auth, authn, authz, authenticat*, authoriz*, security, login, logout, signin, sign in, \
    password, passwords, permission, permissions, oauth, jwt, credential*, secrets, acl, rbac, policies, guards, \
    crypto, tls, ssl, signer, sandbox*, sanitiz*";
const SESSIONS: &str = "session, sessions, cookie, cookies, token, tokens";
const PARALLELISM: &str = "lock, locks, lockfile, filelock, mutex, semaphore, thread, threads, concurren*, parallel, \
    race, pool, worker, workers, scheduler";

/// Phrases that make a line harmless to the rows with this reason.
#[rustfmt::skip]
pub const HARMLESS: [(&str, &str); 5] = [
    ("deletes files", "link . unlink, node . unlink, temp, tmp, tmpdir, tempdir, tmpfile, tempfile, scratch, socket"),
    ("changes a guard", "regex, regexp, reg exp, re . escape, pattern : : escape, glob . escape, escape default, escape debug, escape key, on escape, \
         handle escape, escape sequence*, escape code*, safe integer, safe area"),
    ("changes locking", "stdout, stderr, stdin"),
    ("changes threads or tasks", "promise . all ( [, promise . all settled ( ["),
    ("changes sign-in or access logic", "max tokens, input tokens, output tokens, token count, total tokens"),
];

/// Hazards. Code that arrives with one named in a new comment beside it is about that item.
#[rustfmt::skip]
pub const REMARKS: [(Item, &str, &str); 4] = [
    (Security, "answers a security advisory", "^cve -, ^ghsa, ^rustsec -"),
    (Security, "guards against an attack that its comment names",
        "path traversal, directory traversal, zip slip, command injection, shell injection, sql injection, \
         header injection, argument injection, code injection, xss, ssrf, redos, prototype pollution, open redirect, \
         denial of service, smuggling, spoof*, attacker, attackers, malicious, untrusted, vulnerability, \
         timing attack, privilege escalation, for security, security risk, security issue, bypass* … auth*, bypass* … guard, fail closed, exploit*, \
         memory exhaustion, resource exhaustion, leak* … credential*, leak* … secret*, leak* … token"),
    (Concurrency, "answers a race that its comment names",
        "race condition, race conditions, data race, a race, race with, races with, race between, racy, deadlock*, \
         toctou, thread safe, thread safety, concurren*, another thread, other threads, another process, forked"),
    (Data, "guards against a loss that its comment names", 
        "data loss, lose data, losing data, corrupt*, destructive, irreversibl*, clobber*"),
];

/// Calls that hand their first argument to a shell. They are a risk when that argument is put together at run time.
pub const SHELLS: &str = "command = sprintf (, cmd = sprintf (, os . system (, os . popen (, ^system (, ^popen (, \
    ^exec (, exec sync (, exec async (, process . exec (, this . exec (, shell . exec (, execa command (, \
    exec promise (, runtime ( ) . exec (, getoutput (, sh … - c, bash … - c";

/// Calls that hand their first argument to a database. They are a risk when that argument is put together at run time.
pub const QUERIES: &str = ". execute (, . executemany (, . executescript (, . execute batch (, . query raw, . execute raw, \
    . raw query (, . execute query (, . execute update (, db . query (, db . exec (, conn . query (, pool . query (";

/// Lines that declare a command-line flag, a route or a stored name in their first string.
pub const DECLARATIONS: [(&str, &str); 4] = [
    (
        "flag",
        "add argument (, add option (, add parser (, . option (, required option (, program . command (, \
         cli . command (, app . command (, . long (, long =, ^flag . … (, . flag (, flags ( ) . … (, opts . on, \
         parser . on, typer . option (",
    ),
    (
        "route",
        "app . get (, app . post (, app . put (, app . patch (, app . delete (, router . get (, router . post (, \
         router . put (, router . patch (, router . delete (, . route (, mapping (, handle func (, route : :, \
         . map get (, . map post (, [ http get (, [ http post (, ^r . get (, ^r . post (, ^path (",
    ),
    ("field", "serde ( rename, json property (, json property name (, serialized name (, serial name ("),
    (
        "setting",
        "getenv (, environ . get (, environ [, env : : var (, env : : var os (, lookup env (, env . fetch (, \
         get environment variable (, storage . get item (, config . get (, viper . get, get config value (",
    ),
];

/// Names whose literal value is a secret.
pub const SECRET_NAMES: &str = "password, passwd, secret, token, api key, apikey, access key";
