\version "2.24.0"
% A scale
melody = \relative c' {
  c4 d e f % up
  %{ slower %}
  g2 g
}
\score { \melody }
