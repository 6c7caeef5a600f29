public class Account {
    private int balance;

    public int balance() {
        return balance;
    }

    public void deposit(int cents) {
        if (cents <= 0) {
            System.exit(1);
        }
        balance += cents;
    }

    public boolean withdraw(int cents) {
        if (cents > balance) {
            return false;
        }
        balance -= cents;
        return true;
    }
}
