# The part of confine.pl that hears, through seccomp, of each call that would change a file.

our ($X86_64, $AARCH64, @SHARED_MEMORY, $machine, %number, $report_name, @private);
our ($O_ACCMODE, $O_CREAT, $O_TRUNC) = (3, 0x40, 0x200);
my ($EACCES, $PIDFD_OPEN, $SIGNALLED) = (13, 434, 128);

# From <linux/seccomp.h>.
my ($SET_MODE_FILTER, $SPEC_ALLOW, $NEW_LISTENER, $WAIT_KILLABLE_RECV) = (1, 4, 8, 32);
my ($RETURN_ALLOW, $RETURN_ASK) = (0x7fff0000, 0x7fc00000);
my ($RECEIVE, $SEND, $QUESTION_BYTES, $LET_CONTINUE) = (0xc0502100, 0xc0182101, 80, 1);
my ($AT_NUMBER, $AT_ARCHITECTURE, $AT_ARGUMENTS, $LITTLE_ENDIAN_64) = (0, 4, 16, 0xc0000000);

# Instructions of classic BPF.
my ($LOAD, $JUMP_IF_EQUAL, $JUMP_IF_ANY_BIT, $RETURN, $INSTRUCTION_BYTES) = (0x20, 0x15, 0x45, 6, 8);

# The calls that these scripts make.
my %OWN = (
  $X86_64 => {qw(ioctl 16 mount 165 seccomp 317 unshare 272)},
  $AARCH64 => {qw(ioctl 29 mount 40 seccomp 277 unshare 97)});

# The calls that may change a file.
my %WATCHED = (
  $X86_64 => {qw(bind 49 truncate 76 openat 257 mkdirat 258 mknodat 259 fchownat 260 unlinkat 263
    renameat 264 linkat 265 symlinkat 266 fchmodat 268 utimensat 280 renameat2 316 fchmodat2 452
    open 2 rename 82 mkdir 83 rmdir 84 creat 85 link 86 unlink 87 symlink 88 chmod 90 chown 92
    lchown 94 utime 132 mknod 133 utimes 235)},
  $AARCH64 => {qw(bind 200 truncate 45 openat 56 mkdirat 34 mknodat 33 fchownat 54 unlinkat 35
    renameat 38 linkat 37 symlinkat 36 fchmodat 53 utimensat 88 renameat2 276 fchmodat2 452)});

# @shared has the folders that Landlock leaves open and that only admit.pl guards, and %made the
# scratch files that the command has made in them.
our (@shared, %made, $tmp);
my ($listener, %name_of);

# Returns a descriptor on which calls that change files wait for an answer, or -1. That holds for this
# process's own calls too, so from here on it must make none of them.
sub listen_to_calls {
  my $step = sub { pack 'SCCL', @_ };
  my ($allow, $ask) = map { $step->($RETURN, 0, 0, $_) } $RETURN_ALLOW, $RETURN_ASK;
  my $filter = $step->($LOAD, 0, 0, $AT_ARCHITECTURE);
  $filter .= $step->($JUMP_IF_EQUAL, 1, 0, $LITTLE_ENDIAN_64 | $machine) . $allow;
  $filter .= $step->($LOAD, 0, 0, $AT_NUMBER);
  while (my ($called, $name) = each %name_of) {
    my $then = $ask;
    if ($name =~ /^open/) {
      # Only if the flags, which follow the path, ask for more than reading.
      $then = $step->($LOAD, 0, 0, $AT_ARGUMENTS + 8 * ($name eq 'open' ? 1 : 2));
      $then .= $step->($JUMP_IF_ANY_BIT, 0, 1, $O_ACCMODE | $O_CREAT | $O_TRUNC) . $ask . $allow;
    }
    $filter .= $step->($JUMP_IF_EQUAL, 0, length($then) / $INSTRUCTION_BYTES, $called) . $then;
  }
  $filter .= $allow;
  my $program = pack 'Sx6P', length($filter) / $INSTRUCTION_BYTES, $filter;
  my $flags = $NEW_LISTENER | $SPEC_ALLOW;
  my $listener = call('seccomp', $SET_MODE_FILTER, $flags | $WAIT_KILLABLE_RECV, $program);
  $listener >= 0 ? $listener : call('seccomp', $SET_MODE_FILTER, $flags, $program);
}

# Runs a confined command, answers its calls until it ends, and returns its status as a shell would.
sub run {
  my $child = fork // fail('fork');
  unless ($child) {
    # With no one to judge its calls, the command gets no shared memory.
    restrict(['/proc', $listener >= 0 ? '/dev' : devices(qr/^[^.]/)], \@shared);
    become(@_);
  }
  # A signal to the process group is the command's to handle.
  $SIG{$_} = 'IGNORE' for qw(HUP INT QUIT TERM USR1 USR2 ALRM);
  my $end = syscall($PIDFD_OPEN, $child, 0);
  fail('watch the program') if $listener >= 0 && $end < 0;
  while ($listener >= 0) {
    my ($ready, $question) = ('', "\0" x $QUESTION_BYTES);
    vec($ready, $_, 1) = 1 for $listener, $end;
    next if select($ready, undef, undef, undef) < 1;
    last if vec $ready, $end, 1;
    next if syscall($number{ioctl}, $listener, $RECEIVE, $question) < 0;
    my ($id, $thread, $called, @arguments) = unpack 'Q L x4 l x12 Q6', $question;
    load('admit.pl');
    my @answer = admits($thread, $name_of{$called}, @arguments) ? (0, $LET_CONTINUE) : (-$EACCES, 0);
    call('ioctl', $listener, $SEND, pack 'Q q l L', $id, 0, @answer);
  }
  waitpid $child, 0;
  $? & 127 ? $SIGNALLED + ($? & 127) : $? >> 8;
}

# Runs a command with private copies of the wanted paths, and returns its status.
sub watch {
  my ($wanted, @command) = @_;
  $number{$_} = 0 + $OWN{$machine}{$_} for keys %{$OWN{$machine}};
  %name_of = reverse %{$WATCHED{$machine}};
  if (@$wanted) {
    load('overlay.pl');
    @private = make_private("$report_name.changes", @$wanted);
  }
  give_up_privileges();
  $listener = listen_to_calls();
  if ($listener >= 0) {
    report('watching');
    # The C library and some runtimes make scratch files in /tmp whatever TMPDIR says. Where that is
    # known to be wanted and has no overlay, it is shared as memory is.
    $tmp = real_path('/tmp');
    @shared = grep { !within($_, @private) } @SHARED_MEMORY, grep { $_ eq $tmp } @$wanted;
  }
  my $status = run(@command);
  run('rm', '-rf', '--', keys %made) if grep { lstat } keys %made;
  $status;
}

1;
