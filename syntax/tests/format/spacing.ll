%pair=type{i32,[ 2 x i8 ]}
@g   =global   %pair{i32 1,[2 x i8]c"a "} ,align 4
declare void@f( ptr byval( i8 ) , ... )allocsize( 0 , 1 )
!0=!{ !"a" ,i32 1 }
!1 = !DILocation( line:3 , scope:!0 )
