OPENQASM 2.0;
include "qelib1.inc";
qreg q[2];
gate bell a, b {
  h a;
  cx a, b;
}
// Entangle
bell q[0], q[1]; rz(0.25) q[1]; // turn
