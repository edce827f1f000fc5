# The house's `greedy` in Perl: pegboard arena cmd:"perl examples/greedy.pl" steady
#
# It keeps what scores most without a starter, and plays what scores most now. To choose a card it
# reads the pile and the count from the view.

use v5.20;
use warnings;
use JSON::PP;
use List::Util qw(max min sum0);

$| = 1;    # flush each answer

sub rank  { 1 + index("A23456789TJQK", substr($_[0], 0, 1)) }
sub suit  { substr($_[0], 1) }
sub value { min(rank($_[0]), 10) }

sub is_run {
    my @ranks = sort { $a <=> $b } map { rank($_) } @_;
    return @ranks >= 3 && !grep { $ranks[$_] != $ranks[0] + $_ } 0 .. $#ranks;
}

sub subsets {
    return ([]) unless @_;
    my ($first, @rest) = @_;
    my @without = subsets(@rest);
    return ((map { [$first, @$_] } @without), @without);
}

sub hand_points {
    my @sets     = subsets(@_);
    my $fifteens = grep { 15 == sum0 map { value($_) } @$_ } @sets;
    my $pairs    = grep { @$_ == 2 && rank($_->[0]) == rank($_->[1]) } @sets;
    my @runs     = map { scalar @$_ } grep { is_run(@$_) } @sets;
    my $longest  = max(0, @runs);
    my $flush    = 4 == grep { suit($_) eq suit($_[0]) } @_;
    return 2 * $fifteens + 2 * $pairs + sum0(grep { $_ == $longest } @runs) + 4 * $flush;
}

sub play_points {
    my ($view, $card) = @_;
    my @pile  = ($card, reverse @{ $view->{pile} });
    my $count = $view->{count} + value($card);
    my $alike = 1;
    $alike++ while $alike < @pile && rank($pile[$alike]) == rank($card);
    my $run = max(0, grep { is_run(@pile[0 .. $_ - 1]) } 1 .. @pile);
    return 2 * ($count == 15 || $count == 31) + $alike * ($alike - 1) + $run;
}

# The first of the choices that are worth most.
sub best {
    my ($worth, @choices) = @_;
    my @worths = map { $worth->($_) } @choices;
    my $most   = max @worths;
    return $choices[(grep { $worths[$_] == $most } 0 .. $#choices)[0]];
}

sub answer {
    my ($prompt, $view) = @_;
    return { ready => {} } if $prompt->{ready};
    if ($prompt->{discard}) {
        my @six  = sort { suit($a) cmp suit($b) || rank($a) <=> rank($b) } @{ $prompt->{discard}{cards} };
        my $keep = best(sub { hand_points(@{ $_[0] }) }, grep { @$_ == 4 } subsets(@six));
        my %kept = map { $_ => 1 } @$keep;
        return { discard => { cards => [grep { !$kept{$_} } @six] } };
    }
    if ($prompt->{play}) {
        my $worth = sub { 100 * play_points($view, $_[0]) + rank($_[0]) };
        return { play => { card => best($worth, @{ $prompt->{play}{cards} }) } };
    }
    return { ($prompt->{claim} ? "claim" : "muggins") => { points => 0 } };
}

while (my $line = <STDIN>) {
    my $update = decode_json($line);
    say encode_json(answer($update->{prompt}, $update->{view})) if $update->{prompt};
}
