# Runs a command that can write only to the given folders, and to devices.
#
#   perl confine.pl [--setsid] REPORT WRITABLE... -- PRIVATE... -- COMMAND...
#
# Landlock does the confining. Each PRIVATE folder is covered with an overlay that ends with the
# command. This process stays as the command's parent, and hears through seccomp of each call that
# would change a file, which is how offcut learns what to make private. It appends records to REPORT,
# each ended by a NUL: "watching", "private FOLDER" and "denied FOLDER".
#
# It is Perl because Java 17 cannot make a system call, and it loads no module, to start quickly.
# For the same reason, the parts that most programs never need are in files of their own.

our ($O_PATH, $O_TRUNC, $O_CREAT, $EACCES) = (0x200000, 0x200, 0x40, 13);
my ($RECEIVE, $SEND) = (0xc0502100, 0xc0182101);    # SECCOMP_IOCTL_NOTIF_*

# The numbers of system calls, by ELF machine: x86-64 and AArch64. From 424 on, all have the same.
my %NUMBERS = (
  62 => 'ioctl 16 mount 165 prctl 157 seccomp 317 unshare 272 setsid 112 bind 49 truncate 76 openat 257
    mkdirat 258 mknodat 259 fchownat 260 unlinkat 263 renameat 264 linkat 265 symlinkat 266
    fchmodat 268 utimensat 280 renameat2 316 fchmodat2 452 open 2 rename 82 mkdir 83 rmdir 84
    creat 85 link 86 unlink 87 symlink 88 chmod 90 chown 92 lchown 94 utime 132 mknod 133
    utimes 235',
  183 => 'ioctl 29 mount 40 prctl 167 seccomp 277 unshare 97 setsid 157 bind 200 truncate 45 openat 56
    mkdirat 34 mknodat 33 fchownat 54 unlinkat 35 renameat 38 linkat 37 symlinkat 36
    fchmodat 53 utimensat 88 renameat2 276 fchmodat2 452');
my ($PIDFD_OPEN, $CREATE_RULESET, $ADD_RULE, $RESTRICT_SELF) = (434, 444, 445, 446);

my ($machine, %number, $report, %reported, $listener);
our (@writable, @private, $tmp, $shares_tmp, %made);

sub fail {
  my ($status, $what) = @_;
  print STDERR "setsid: failed to $what: $!\n";    # As Outcome.NOT_STARTED.
  exit $status;
}

sub load { require $0 =~ s{[^/]*\z}{$_[0]}r }
sub call { my ($name, @arguments) = @_; syscall($number{$name}, @arguments) }
sub handle { my $handle; sysopen($handle, $_[0], $O_PATH) ? $handle : undef }
sub link_to { '/proc/self/fd/' . fileno $_[0] }
sub real_path { my $handle = handle($_[0]); $handle ? readlink link_to($handle) : undef }
sub within { my $path = shift; (grep { $_ eq '/' || index("$path/", "$_/") == 0 } @_)[0] }
sub report { syswrite $report, "@_\0" unless $reported{"@_"}++ }

sub folders {
  my @folders;
  push @folders, shift @ARGV while $ARGV[0] ne '--';
  shift @ARGV;
  grep { defined } map { real_path($_) } @folders;
}

sub restrict {
  my $version = syscall($CREATE_RULESET, 0, 0, 1);
  # Every right that changes something. Moving between folders came in 2, and truncating in 3.
  my ($move, $truncate) = ($version >= 2 ? 1 << 13 : 0, $version >= 3 ? 1 << 14 : 0);
  my ($write, $all) = (2 | $truncate, 0x1ff2 | $move | $truncate);
  # From 6 on, signals can be kept inside too.
  my $handled = pack 'QQQ', $all, 0, $version >= 6 ? 2 : 0;
  my $rules = syscall($CREATE_RULESET, $handled, length $handled, 0);
  $rules >= 0 or fail(126, 'use Landlock');
  my %rights = ('/dev' => $write, '/proc' => $write, $shares_tmp ? ($tmp => $all & ~$move) : ());
  $rights{$_} = $all for @writable, @private;
  for my $folder (keys %rights) {
    my $handle = handle($folder) or next;
    my $rule = pack 'Ql', $rights{$folder}, fileno $handle;
    syscall($ADD_RULE, $rules, 1, $rule, 0) == 0 or fail(126, "open $folder for writing");
  }
  syscall($RESTRICT_SELF, $rules, 0) == 0 or fail(126, 'use Landlock');
}

# Returns a descriptor on which calls that change files wait for an answer, or -1. That holds for this
# process's own calls too, so from here on it must make none of them.
sub listen_to_calls {
  # Instructions of classic BPF: 0x20 loads, 0x15 jumps if equal, 0x45 if any bit is set, 6 returns.
  my $step = sub { pack 'SCCL', @_ };
  my ($allow, $ask) = map { $step->(6, 0, 0, $_) } 0x7fff0000, 0x7fc00000;
  my $filter = $step->(0x20, 0, 0, 4) . $step->(0x15, 1, 0, 0xc0000000 | $machine) . $allow;
  $filter .= $step->(0x20, 0, 0, 0);
  for my $name (grep { !/^(ioctl|mount|prctl|seccomp|unshare|setsid)$/ } keys %number) {
    my $then = $ask;
    if ($name =~ /^open/) {
      # Only if the flags ask for more than reading.
      $then = $step->(0x20, 0, 0, $name eq 'open' ? 24 : 32);
      $then .= $step->(0x45, 0, 1, 3 | $O_CREAT | $O_TRUNC) . $ask . $allow;
    }
    $filter .= $step->(0x15, 0, length($then) / 8, $number{$name}) . $then;
  }
  $filter .= $allow;
  my $program = pack 'Sx6P', length($filter) / 8, $filter;
  # NEW_LISTENER and SPEC_ALLOW, and WAIT_KILLABLE_RECV where the kernel has it.
  my $listener = call('seccomp', 1, 44, $program);
  $listener >= 0 ? $listener : call('seccomp', 1, 12, $program);
}

# Runs a confined command, answers its calls until it ends, and returns its status as a shell would.
sub run {
  my @command = @_;
  my $child = fork // fail(126, 'fork');
  unless ($child) {
    restrict();
    exec { $command[0] } @command;
    fail($! == 2 ? 127 : 126, "execute $command[0]");
  }
  # A signal to the process group is the command's to handle.
  $SIG{$_} = 'IGNORE' for qw(HUP INT QUIT TERM USR1 USR2 ALRM);
  my $end = syscall($PIDFD_OPEN, $child, 0);
  fail(126, 'watch the program') if $listener >= 0 && $end < 0;
  while ($listener >= 0) {
    my ($ready, $question) = ('', "\0" x 80);
    vec($ready, $_, 1) = 1 for $listener, $end;
    next if select($ready, undef, undef, undef) < 1;
    last if vec $ready, $end, 1;
    next if syscall($number{ioctl}, $listener, $RECEIVE, $question) < 0;
    my ($id, $thread, $called, @arguments) = unpack 'Q L x4 l x12 Q6', $question;
    load('admit.pl');
    my ($name) = grep { $number{$_} == $called } keys %number;
    my @verdict = admits($thread, $name, @arguments) ? (0, 1) : (-$EACCES, 0);
    call('ioctl', $listener, $SEND, pack 'Q q l L', $id, 0, @verdict);
  }
  waitpid $child, 0;
  $? & 127 ? 128 + ($? & 127) : $? >> 8;
}

delete $ENV{PERL_SKIP_LOCALE_INIT};
my $starts_session = $ARGV[0] eq '--setsid' && shift;
my $report_name = shift;
open $report, '>>', $report_name or fail(126, "write $report_name");
open my $perl, '<', '/proc/self/exe' or fail(126, 'read /proc');
sysread $perl, my $header, 20;
$machine = unpack 'x18 S', $header;
%number = split ' ', $NUMBERS{$machine} // fail(126, 'know this processor');

call('setsid') if $starts_session;
@writable = folders();
my @wanted = grep { $_ ne '/' } folders();
if (@wanted) {
  load('overlay.pl');
  @private = make_private("$report_name.changes", @wanted);
}
call('prctl', 38, 1, 0, 0, 0);    # Landlock and seccomp both ask for NO_NEW_PRIVS.
$listener = listen_to_calls();
report('watching') if $listener >= 0;

# The C library and some runtimes make scratch files in /tmp whatever TMPDIR says. If that has no
# overlay, Landlock leaves it open, and admits() lets through only new files of unique names.
$tmp = real_path('/tmp');
$shares_tmp = $listener >= 0 && grep({ $_ eq $tmp } @wanted) && !within($tmp, @private);

my $status = run(@ARGV);
run('rm', '-rf', '--', keys %made) if grep { lstat } keys %made;
exit $status;
