// The frames of Linux, the C library, and the standard libraries of C++ and Rust, in profiles that have only names.
import { type FrameRules, functionsNamed } from './frame-rules.ts';

const SYSTEM_MODULE =
  /^(?:\[vdso\]|ld-.*\.so|lib(?:c|m|dl|rt|pthread|gcc_s|stdc\+\+|c\+\+(?:abi)?)[.-]|libsystem_|libdyld|dyld$|(?:ntdll|kernel32|kernelbase|ucrtbase)\.dll)/i;
const SYSTEM_FUNCTION =
  /^(?:_start|start_thread|(?:__)?clone3?|__(?:GI_|libc_|cxa_|gthread_|rust_|rdl_|mem|str)\w+|_int_(?:malloc|free|realloc)|malloc|calloc|realloc|c?free|mem(?:cpy|move|set|cmp)|operator (?:new|delete).*)$/;
const RUST_CRATES = '(?:std|core|alloc|hashbrown)::';
/** With Rust's methods of built-in types and of any type, as in `<u8 as core::clone::Clone>::clone`. */
const STANDARD_NAMESPACE = new RegExp(
  `^(?:<(?:&(?:mut )?|dyn )*)?(?:${RUST_CRATES}|__gnu_cxx::)|^<(?:&(?:mut )?)?(?:[iuf]\\d+|[iu]size|str|char|bool|\\[?[A-Z]\\]?) as ${RUST_CRATES}`,
);
const CRATE_FILE = /\.cargo\/(?:registry|git)\/|(?:^|\/)rust\/deps\//;
const VERSIONED_LIBRARY = /^lib.*(?:\.so\.\d|-\d[\d.]*\.so)/;

export const NATIVE_FRAMES: FrameRules = {
  isRuntime: ({ name, module }) =>
    SYSTEM_MODULE.test(module ?? '') || SYSTEM_FUNCTION.test(name) || STANDARD_NAMESPACE.test(name),
  // A library that was built with the program has its lines too.
  isPackage: ({ module, location }) =>
    location ? CRATE_FILE.test(location.file) : VERSIONED_LIBRARY.test(module ?? ''),
  lock: functionsNamed(
    '(?:__GI_)?_*pthread_(?:mutex|rwlock|spin)_(?:timed|clock|try)?(?:rd|wr|un)?lock\\w*',
    '(?:__GI_)?_*lll_(?:lock_wa(?:it|ke)|unlock_wake|mutex_(?:un)?lock)\\w*',
    '__psynch_mutex(?:wait|drop)',
    'std::(?:__1::)?(?:recursive_|shared_|timed_)?mutex::(?:un)?lock(?:_shared)?',
    '<?std::(?:sys|sync)::[\\w:]*(?:Mutex|RwLock)(?:<.*>)?>?::(?:(?:lock|read|write)(?:_contended)?|unlock|wake)',
    '<?parking_lot::raw_\\w+::Raw\\w+>?::\\w*lock\\w*_slow',
    // The kernel's slow paths only: a timer's interrupt lands in its unlocking, whatever took the time.
    '(?:native_|__pv_)?queued_spin_lock_slowpath|osq_lock|rwsem_down_\\w+_slowpath',
  ),
  idle: functionsNamed(
    '(?:pv_)?native_safe_halt|default_idle|intel_idle\\w*|mwait_idle\\w*|poll_idle|cpu_do_idle|do_idle',
    'acpi_(?:idle_do_entry|safe_halt|processor_ffh_cstate_enter)|cpuidle_enter_state|cpu_idle_poll',
  ),
  waiting: functionsNamed(
    '(?:__GI_)?_*(?:epoll_p?wait2?|(?:clock_)?nanosleep|pthread_cond_(?:timed|clock)?wait|futex_abstimed_wait\\w*)',
    '(?:__GI_)?__+(?:p?poll|p?select)|kevent(?:64)?|mach_msg2?_trap|__psynch_cvwait|__semwait_signal|__workq_kernreturn',
    '(?:Nt|Zw)(?:WaitFor\\w+|DelayExecution|RemoveIoCompletion\\w*|UserMsgWait\\w+)',
    // Firefox's labels round its event loops.
    'XRE_InitChildProcess|XREMain::XRE_main|\\w+::\\w*Event::Wait',
  ),
};
