# Compares two builds of a source: perl offcut-worse.pl MEASURE KERNEL RATIO DIFFERENCE REFERENCE BUILD
#
# REFERENCE and BUILD are shell lines; a number in place of REFERENCE is its known figure. It exits
# with 1 if BUILD's figure is at least RATIO times the other and at least DIFFERENCE more, with 0 if it
# is not, and with 125 if it cannot tell. An empty KERNEL stands for the one with the largest gap. A
# build that has shown a gap in time or memory is ended there, unless RATIO is 0.
use strict;
use warnings;

my ($measure, $wanted, $ratio, $difference, $reference, $build) = @ARGV;
my $of_compile = $measure eq 'time' || $measure eq 'memory';
require POSIX if $of_compile;

sub text_of {
  open(my $file, '<:raw', $_[0]) or return '';
  local $/;
  return <$file> // '';
}

# The CPU seconds and the resident megabytes of a process and all below it, and their ids.
sub usage_of {
  my (%children, %fields);
  for my $stat (glob '/proc/[0-9]*/stat') {
    my ($id, $rest) = text_of($stat) =~ /^(\d+) \(.*\) (.*)/s or next;
    $fields{$id} = [split ' ', $rest];
    push @{$children{$fields{$id}[1]}}, $id;
  }
  my ($ticks, $pages, @ids) = (0, 0, $_[0]);
  for (my $i = 0; $i < @ids; $i++) {
    my $own = $fields{$ids[$i]} or next;
    push @ids, @{$children{$ids[$i]} // []};
    $ticks += $own->[$_] for 11 .. 14;
    $pages += $own->[21];
  }
  return ({time => $ticks / POSIX::sysconf(POSIX::_SC_CLK_TCK()),
           memory => $pages * POSIX::sysconf(POSIX::_SC_PAGESIZE()) / 2**20}, @ids);
}

# Runs a shell line, and returns what it has printed and its time or memory.
sub run {
  my ($line, $limit) = @_;
  my @before = times;
  my $child = fork // die "cannot fork: $!";
  exec 'sh', '-c', "{ $line\n} >offcut-log 2>&1" if !$child;
  my $most = 0;
  while (!waitpid($child, $of_compile ? POSIX::WNOHANG() : 0)) {
    my ($usage, @ids) = usage_of($child);
    $most = $usage->{$measure} if $usage->{$measure} > $most;
    if ($limit && $most >= $limit) {
      kill 'KILL', @ids;
      return ('', $most);
    }
    select undef, undef, undef, 0.03;
  }
  my ($failed, $log, @after) = ($?, text_of('offcut-log'), times);
  if ($failed) {
    print $log;
    exit 125;
  }
  return ($log, $measure eq 'time' ? $after[2] + $after[3] - $before[2] - $before[3] : $most);
}

# The size of each kernel's section in a cubin.
sub read_cubin {
  my ($elf, $figures) = @_;
  my ($table, $size, $count, $names) = unpack '@40 Q< @58 v3', $elf;
  my $strings = unpack '@' . ($table + $names * $size + 24) . ' Q<', $elf;
  for my $i (0 .. $count - 1) {
    my ($name, $bytes) = unpack 'V @32 Q<', substr($elf, $table + $i * $size, $size);
    $figures->{$1}{'code-size'} = $bytes if unpack('Z*', substr($elf, $strings + $name, 4096)) =~ /^\.text\.(.+)/;
  }
}

sub read_ptxas {
  my ($log, $figures) = @_;
  my ($function, $entry);
  for (split /\n/, $log) {
    $entry = $1 if /Compiling entry function '(.+?)'/;
    $function = $1 if /Function properties for (\S+)/;
    @{$figures->{$function}}{qw(stack spills)} = ($1, $2) if /(\d+) bytes stack frame, (\d+) bytes spill stores/;
    $figures->{$entry}{registers} = $1 if /Used (\d+) registers/;
  }
}

sub read_amdgpu {
  my ($assembly, $figures) = @_;
  my ($metadata) = $assembly =~ /^amdhsa\.kernels:(.*)/ms;
  for (split /^  - /m, $metadata // '') {
    my %field = /^(?: {4})?\.(\w+): +'?([^\s']+)/mg;
    my $name = $field{name} // next;
    my ($size) = $assembly =~ /^\Q$name\E:.*?; codeLenInByte = (\d+)/ms;
    $figures->{$name} = {
      registers => $field{vgpr_count},
      spills => ($field{vgpr_spill_count} // 0) + ($field{sgpr_spill_count} // 0),
      stack => $field{private_segment_fixed_size},
      'code-size' => $size};
  }
}

# Reads one file that a build has made. PTX and AMDGPU's IR are first compiled further.
sub read_output {
  my ($file, $line, $figures) = @_;
  my $text = text_of($file);
  rename $file, 'offcut-in';
  if ($text =~ /^\x7fELF.{14}\xbe\x00/s) {
    read_cubin($text, $figures);
  } elsif ($text =~ /\0/ || $file =~ /\.mkoffload\.s$/) {
    # These hold PTX that ptxas cannot read: a program embeds it, and GCC's assembler must first order it.
  } elsif ($text =~ /^\s*\.target\s+(sm_\w+)/m) {
    my $gpu = $1;
    my $apart = $text =~ /^\s*\.extern\s+\.(func|global|shared)/m ? '-c' : '';
    read_ptxas((run("ptxas -v $apart -arch=$gpu offcut-in -o offcut-out"))[0], $figures);
    read_cubin(text_of('offcut-out'), $figures);
  } elsif ($text =~ /^target triple = "(amdgcn[\w-]*)".*"target-cpu"="(\w+)"/ms) {
    my ($flags, $compiler) = ("--target=$1 -mcpu=$2 -nogpulib -O2 -Xclang -disable-llvm-optzns", $line =~ /^('.*?'|\S+)/);
    run("$compiler $flags -S -x ir offcut-in -o offcut-out");
    read_amdgpu(text_of('offcut-out'), $figures);
  } else {
    read_amdgpu($text, $figures);
  }
  unlink 'offcut-in', 'offcut-out';
}

# The figure of each kernel. OpenMP puts the file's id into a kernel's name, which is left out.
sub figures_of {
  my ($line, $limit) = @_;
  my %old = map { $_ => 1 } glob('*'), 'offcut-log';
  my ($log, $cost) = run($line, $limit);
  return {'' => $cost} if $of_compile;
  my (%figures, %own);
  read_ptxas($log, \%figures);
  read_output($_, $line, \%figures) for grep { !$old{$_} && -f } glob '*';
  $own{s/^__omp_offloading_[0-9a-f]+_[0-9a-f]+_//r} = $figures{$_}{$measure} for keys %figures;
  return \%own;
}

# A kernel's name without its scope, its parameters and its line, all of which a reduction changes.
sub plain {
  my $name = $_[0];
  return $name =~ s/_l\d+(_\d+)?$|[\$.].*//r if $name !~ s/^_Z[NLZK]*//;
  my $last = $name;
  ($last, $name) = (substr($name, 0, $1), substr($name, $1)) while $name =~ s/^L?(\d+)// && $1 <= length $name;
  return $last;
}

sub enough { my $base = $_[0]; return $base * $ratio > $base + $difference ? $base * $ratio : $base + $difference }

# The reference sets the limit of a slow build. A kernel whose figure is too low for any gap needs none.
my $bad = $of_compile ? undef : figures_of($build, 0);
my @own = grep { defined } map { $bad->{$_} } grep { plain($_) eq $wanted } keys %{$bad // {}};
if (@own && !grep { $_ >= $difference } @own) {
  print "$measure of $wanted: $own[0], which is too low for the gap.\n";
  exit 0;
}
my $good = $reference =~ /^[\d.]+$/ ? undef : figures_of($reference, 0);
$bad //= figures_of($build, $ratio ? enough($good ? $good->{''} : $reference) : 0);
my @kernels =
  sort { $b->[3] <=> $a->[3] || $b->[1] - $b->[2] <=> $a->[1] - $a->[2] || $a->[0] cmp $b->[0] }
  map { [@$_, $_->[1] > $_->[2] && $_->[1] >= enough($_->[2]) ? 1 : 0] }
  grep { defined $_->[1] && defined $_->[2] && ($wanted eq '' || $_->[0] eq $wanted) }
  map { [plain($_), $bad->{$_}, $good ? $good->{$_} : $reference] } keys %$bad;
if (!@kernels) {
  print "The builds share no kernel whose figure can be read.\n";
  exit 125;
}
my ($name, $value, $base, $is_worse) = @{$kernels[0]};
my $form = $measure eq 'time' ? '%.2f' : '%d';
printf "%s%s: $form, against $form under the reference.%s\n",
  $measure, $name eq '' ? '' : " of $name", $value, $base, $is_worse ? ' That is worse.' : '';
exit $is_worse;
