// All three loops spill on every trip, whatever rare call or inner loop they have.
void report(void) __attribute__((cold));
void plain(unsigned long *p, const unsigned long *v, long n) {
  unsigned long a0=p[0]; unsigned long a1=p[1]; unsigned long a2=p[2]; unsigned long a3=p[3]; unsigned long a4=p[4]; unsigned long a5=p[5]; unsigned long a6=p[6]; unsigned long a7=p[7]; unsigned long a8=p[8]; unsigned long a9=p[9]; unsigned long a10=p[10]; unsigned long a11=p[11]; unsigned long a12=p[12]; unsigned long a13=p[13]; unsigned long a14=p[14]; unsigned long a15=p[15]; unsigned long a16=p[16]; unsigned long a17=p[17]; unsigned long a18=p[18]; unsigned long a19=p[19];
  for (long i = 0; i < n; i++) {
    unsigned long x = v[i];
    a0 = a0 * x + a1;
    a1 = a1 * x + a2;
    a2 = a2 * x + a3;
    a3 = a3 * x + a4;
    a4 = a4 * x + a5;
    a5 = a5 * x + a6;
    a6 = a6 * x + a7;
    a7 = a7 * x + a8;
    a8 = a8 * x + a9;
    a9 = a9 * x + a10;
    a10 = a10 * x + a11;
    a11 = a11 * x + a12;
    a12 = a12 * x + a13;
    a13 = a13 * x + a14;
    a14 = a14 * x + a15;
    a15 = a15 * x + a16;
    a16 = a16 * x + a17;
    a17 = a17 * x + a18;
    a18 = a18 * x + a19;
    a19 = a19 * x + a0;
  }
  p[0]=a0; p[1]=a1; p[2]=a2; p[3]=a3; p[4]=a4; p[5]=a5; p[6]=a6; p[7]=a7; p[8]=a8; p[9]=a9; p[10]=a10; p[11]=a11; p[12]=a12; p[13]=a13; p[14]=a14; p[15]=a15; p[16]=a16; p[17]=a17; p[18]=a18; p[19]=a19;
}
void with_cold_call(unsigned long *p, const unsigned long *v, long n) {
  unsigned long a0=p[0]; unsigned long a1=p[1]; unsigned long a2=p[2]; unsigned long a3=p[3]; unsigned long a4=p[4]; unsigned long a5=p[5]; unsigned long a6=p[6]; unsigned long a7=p[7]; unsigned long a8=p[8]; unsigned long a9=p[9]; unsigned long a10=p[10]; unsigned long a11=p[11]; unsigned long a12=p[12]; unsigned long a13=p[13]; unsigned long a14=p[14]; unsigned long a15=p[15]; unsigned long a16=p[16]; unsigned long a17=p[17]; unsigned long a18=p[18]; unsigned long a19=p[19];
  for (long i = 0; i < n; i++) {
    unsigned long x = v[i];
    if (__builtin_expect(x == 0, 0)) report();
    a0 = a0 * x + a1;
    a1 = a1 * x + a2;
    a2 = a2 * x + a3;
    a3 = a3 * x + a4;
    a4 = a4 * x + a5;
    a5 = a5 * x + a6;
    a6 = a6 * x + a7;
    a7 = a7 * x + a8;
    a8 = a8 * x + a9;
    a9 = a9 * x + a10;
    a10 = a10 * x + a11;
    a11 = a11 * x + a12;
    a12 = a12 * x + a13;
    a13 = a13 * x + a14;
    a14 = a14 * x + a15;
    a15 = a15 * x + a16;
    a16 = a16 * x + a17;
    a17 = a17 * x + a18;
    a18 = a18 * x + a19;
    a19 = a19 * x + a0;
  }
  p[0]=a0; p[1]=a1; p[2]=a2; p[3]=a3; p[4]=a4; p[5]=a5; p[6]=a6; p[7]=a7; p[8]=a8; p[9]=a9; p[10]=a10; p[11]=a11; p[12]=a12; p[13]=a13; p[14]=a14; p[15]=a15; p[16]=a16; p[17]=a17; p[18]=a18; p[19]=a19;
}
void with_rare_inner_loop(unsigned long *p, const unsigned long *v, long n) {
  unsigned long a0=p[0]; unsigned long a1=p[1]; unsigned long a2=p[2]; unsigned long a3=p[3]; unsigned long a4=p[4]; unsigned long a5=p[5]; unsigned long a6=p[6]; unsigned long a7=p[7]; unsigned long a8=p[8]; unsigned long a9=p[9]; unsigned long a10=p[10]; unsigned long a11=p[11]; unsigned long a12=p[12]; unsigned long a13=p[13]; unsigned long a14=p[14]; unsigned long a15=p[15]; unsigned long a16=p[16]; unsigned long a17=p[17]; unsigned long a18=p[18]; unsigned long a19=p[19];
  for (long i = 0; i < n; i++) {
    unsigned long x = v[i];
    while (__builtin_expect(x == 0, 0)) x = v[++i];
    a0 = a0 * x + a1;
    a1 = a1 * x + a2;
    a2 = a2 * x + a3;
    a3 = a3 * x + a4;
    a4 = a4 * x + a5;
    a5 = a5 * x + a6;
    a6 = a6 * x + a7;
    a7 = a7 * x + a8;
    a8 = a8 * x + a9;
    a9 = a9 * x + a10;
    a10 = a10 * x + a11;
    a11 = a11 * x + a12;
    a12 = a12 * x + a13;
    a13 = a13 * x + a14;
    a14 = a14 * x + a15;
    a15 = a15 * x + a16;
    a16 = a16 * x + a17;
    a17 = a17 * x + a18;
    a18 = a18 * x + a19;
    a19 = a19 * x + a0;
  }
  p[0]=a0; p[1]=a1; p[2]=a2; p[3]=a3; p[4]=a4; p[5]=a5; p[6]=a6; p[7]=a7; p[8]=a8; p[9]=a9; p[10]=a10; p[11]=a11; p[12]=a12; p[13]=a13; p[14]=a14; p[15]=a15; p[16]=a16; p[17]=a17; p[18]=a18; p[19]=a19;
}
